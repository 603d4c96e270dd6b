import {OnesLike, ZerosLike} from '../contracts/filling.js';
import {Fill} from '../core/contracts.js';
import {toTensor} from '../core/conversion.js';
import type {DataType} from '../core/dtypes.js';
import {op} from '../core/operation.js';
import {run, type Tensor} from '../core/tensor.js';
import type {Rank, ShapeMap, TensorLike} from '../core/types.js';

/**
 * A tensor with one value throughout.
 * @example
 * tf.fill([2], 7).arraySync(); // [7, 7]
 */
export const fill = op(
  'fill',
  <R extends Rank>(shape: ShapeMap[R], value: number | string, dtype?: DataType): Tensor<R> =>
    run(Fill, {}, {shape, value, dtype}),
);

/**
 * A tensor of zeros, or of empty strings.
 * @example
 * tf.zeros([2, 1]).arraySync(); // [[0], [0]]
 */
export const zeros = op(
  'zeros',
  <R extends Rank>(shape: ShapeMap[R], dtype: DataType = 'float32'): Tensor<R> =>
    fill(shape, dtype === 'string' ? '' : 0, dtype),
);

/** A tensor of ones. */
export const ones = op('ones', <R extends Rank>(shape: ShapeMap[R], dtype: DataType = 'float32'): Tensor<R> =>
  fill(shape, 1, dtype),
);

/** Zeros, or empty strings, of the shape and dtype of `x`. */
export const zerosLike = op('zerosLike', <T extends Tensor>(x: T | TensorLike): T =>
  run(ZerosLike, {x: toTensor(x, 'x')}, {}),
);

/** Ones of the shape and dtype of `x`. */
export const onesLike = op('onesLike', <T extends Tensor>(x: T | TensorLike): T =>
  run(OnesLike, {x: toTensor(x, 'x')}, {}),
);
