import {sameShape} from '../../core/shapes.js';
import type {Tensor} from '../../core/tensor.js';
import {sum} from '../../ops/reduction.js';

/** Sums a gradient over the axes along which an input of that shape was broadcast. */
export function unbroadcast(dy: Tensor, shape: number[]): Tensor {
  const lead = dy.rank - shape.length;
  const axes = [...dy.shape.keys()].filter((axis) => dy.shape[axis] !== (shape[axis - lead] ?? 1));
  const summed = axes.length > 0 ? sum(dy, axes) : dy;
  return sameShape(summed.shape, shape) ? summed : summed.reshape(shape);
}
