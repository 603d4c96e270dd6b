// ONNX has channels first, and Tenon's kernels have them last. The compiler cancels the transposes between layers.
import type {Tensor} from '../../core/tensor.js';
import {transpose} from '../../ops/movement.js';
import {axesOf} from './arguments.js';

export function moveAxis(x: Tensor, from: number, to: number): Tensor {
  const perm = axesOf(x);
  perm.splice(to, 0, ...perm.splice(from, 1));
  return from === to ? x : transpose(x, perm);
}

/** Applies a function of tensors that have their channels last. */
export function channelsLast(x: Tensor, apply: (x: Tensor) => Tensor): Tensor {
  const y = apply(moveAxis(x, 1, x.rank - 1));
  return moveAxis(y, y.rank - 1, 1);
}

/** Applies a function of tensors that have their channels first, to one that has them last if `isLast`. */
export function channelsFirst(x: Tensor, isLast: unknown, apply: (x: Tensor) => Tensor): Tensor {
  return isLast ? moveAxis(apply(moveAxis(x, x.rank - 1, 1)), 1, x.rank - 1) : apply(x);
}
