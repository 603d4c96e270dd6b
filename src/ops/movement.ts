import {toTensor} from '../core/conversion.js';
import {op} from '../core/operation.js';
import {parseAxes} from '../core/shapes.js';
import {run, type Tensor} from '../core/tensor.js';
import type {TensorLike} from '../core/types.js';
import {Reverse, Transpose} from '../kernels/movement.js';

/** Puts the axes in the order `perm`, by default the reverse of their present one. */
export const transpose = op('transpose', <T extends Tensor>(x: T | TensorLike, perm?: number[]): T => {
  const input = toTensor(x, 'x');
  const axes = parseAxes(perm, input.rank);
  return run(Transpose, {x: input}, {perm: perm ? axes : axes.reverse()});
});

/** Reverses the order of the elements along some axes, by default all. */
export const reverse = op('reverse', <T extends Tensor>(x: T | TensorLike, axis?: number | number[]): T => {
  const input = toTensor(x, 'x');
  return run(Reverse, {x: input}, {dims: parseAxes(axis, input.rank)});
});
