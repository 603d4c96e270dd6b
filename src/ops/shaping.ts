import {ExpandDims} from '../contracts/shaping.js';
import {toTensor} from '../core/conversion.js';
import {fail} from '../core/errors.js';
import {op} from '../core/operation.js';
import {parseAxes, showShape} from '../core/shapes.js';
import {run, type Tensor} from '../core/tensor.js';
import type {TensorLike} from '../core/types.js';

/**
 * Adds an axis of length 1, by default in front. Nothing is copied.
 * @example
 * tf.expandDims(tf.zeros([28, 28])).shape; // [1, 28, 28]
 */
export const expandDims = op('expandDims', <T extends Tensor>(x: Tensor | TensorLike, axis?: number): T =>
  run(ExpandDims, {input: toTensor(x, 'x')}, {dim: axis ?? 0}),
);

/** Removes axes of length 1: those named, or else all. Nothing is copied. */
export const squeeze = op(
  'squeeze',
  <T extends Tensor>(x: Tensor | TensorLike, axis?: number | number[]): T => {
    const input = toTensor(x, 'x');
    const axes = parseAxes(axis ?? [], input.rank);
    if (axes.some((each) => input.shape[each] !== 1)) {
      fail(`the axes ${showShape(axes)} of the shape ${showShape(input.shape)} are not all of length 1.`);
    }
    return input.reshape(
      input.shape.filter((length, each) => (axes.length > 0 ? !axes.includes(each) : length !== 1)),
    );
  },
);

/** The very same tensor, if it has that shape, in which null stands for any length. */
export function ensureShape(x: Tensor, shape: (number | null)[]): Tensor {
  const input = toTensor(x, 'x');
  if (
    shape?.length !== input.rank ||
    input.shape.some((length, axis) => length !== (shape[axis] ?? length))
  ) {
    throw new Error(`ensureShape: the shape ${showShape(input.shape)} is not ${JSON.stringify(shape)}.`);
  }
  return input;
}
