import {toTensor} from '../core/conversion.js';
import type {DataType} from '../core/dtypes.js';
import {op} from '../core/operation.js';
import type {Tensor} from '../core/tensor.js';
import type {Rank, ShapeMap, TensorLike} from '../core/types.js';
import {toExactTensor} from './arguments/whole-numbers.js';

/** A second tensor of the same values. It shares their buffer, and either can be disposed without the other. */
export const clone = op('clone', <T extends Tensor>(x: T | TensorLike): T => toTensor(x, 'x').clone());

/**
 * The values in another dtype. Floats become integers by dropping their fraction.
 * @example
 * tf.cast([1.7, -1.7], 'int32').arraySync(); // [1, -1]
 */
export const cast = op('cast', <T extends Tensor>(x: T | TensorLike, dtype: DataType): T =>
  (dtype === 'int32' ? toExactTensor : toTensor)(x, 'x').cast(dtype),
);

/**
 * The same values in another shape, in which one length may be -1. Nothing is copied.
 * @example
 * tf.reshape([1, 2, 3, 4], [2, -1]).arraySync(); // [[1, 2], [3, 4]]
 */
export const reshape = op(
  'reshape',
  <R extends Rank>(x: Tensor | TensorLike, shape: ShapeMap[R]): Tensor<R> => toTensor(x, 'x').reshape(shape),
);
