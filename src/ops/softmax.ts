import {Transpose} from '../contracts/movement.js';
import {LogSoftmax, Softmax} from '../contracts/softmax.js';
import {asDataType, toTensor} from '../core/conversion.js';
import {op} from '../core/operation.js';
import {parseAxis} from '../core/shapes.js';
import {run, type Tensor} from '../core/tensor.js';
import type {TensorLike} from '../core/types.js';

/** Applies a function of the last axis along another. */
function along<T extends Tensor>(x: T, axis: number | null, apply: (logits: Tensor, last: number) => T): T {
  const at = parseAxis(axis ?? -1, x.rank);
  const last = x.rank - 1;
  if (at === last) return apply(x, last);
  const perm = x.shape.map((_, each) => (each === at ? last : each === last ? at : each));
  return run(Transpose, {x: apply(run(Transpose, {x}, {perm}), last)}, {perm});
}

/**
 * Exponentials scaled to sum to 1 along an axis, by default the last.
 * @example
 * tf.softmax([3, 3]).arraySync(); // [0.5, 0.5]
 */
export const softmax = op('softmax', <T extends Tensor>(logits: T | TensorLike, dim: number = -1): T =>
  along(toTensor(logits, 'logits', 'float32'), dim, (x, last) => run(Softmax, {logits: x}, {dim: last})),
);

/** The logarithm of `softmax`, which stays finite where that rounds to 0. */
export const logSoftmax = op('logSoftmax', <T extends Tensor>(logits: T | TensorLike, axis: number = -1): T =>
  along(asDataType(toTensor(logits, 'logits'), 'float32'), axis, (x, last) =>
    run(LogSoftmax, {logits: x}, {axis: last}),
  ),
);
