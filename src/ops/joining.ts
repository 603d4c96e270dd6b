import {Concat, Pack} from '../contracts/joining.js';
import {asDataType, toTensors} from '../core/conversion.js';
import {type DataType, isBoxed, upcastType} from '../core/dtypes.js';
import {op} from '../core/operation.js';
import {run, type Tensor} from '../core/tensor.js';
import type {Tensor1D, Tensor2D, Tensor3D, Tensor4D, TensorLike} from '../core/types.js';

/**
 * Joins tensors along one of their axes. Real ones of different dtypes take the dtype that holds all.
 * @example
 * tf.concat([[[1], [2]], [[3], [4]]], 1).arraySync(); // [[1, 3], [2, 4]]
 */
export const concat = op('concat', <T extends Tensor>(tensors: (T | TensorLike)[], axis?: number): T => {
  let parts = toTensors(tensors, 'tensors');
  if (parts.length === 1 && !axis) return parts[0];
  if (parts.some(({dtype}) => dtype !== parts[0].dtype) && !parts.some(({dtype}) => isBoxed(dtype))) {
    const widest = parts.reduce<DataType>((dtype, part) => upcastType(dtype, part.dtype), 'bool');
    parts = parts.map((part) => asDataType(part, widest));
  }
  return run(Concat, parts, {axis: axis ?? 0});
});

/** `concat` for rank 1. */
export const concat1d = op('concat1d', (tensors: (Tensor1D | TensorLike)[]): Tensor1D => concat(tensors));

/** `concat` for rank 2. */
export const concat2d = op('concat2d', concat<Tensor2D>);

/** `concat` for rank 3. */
export const concat3d = op('concat3d', concat<Tensor3D>);

/** `concat` for rank 4. */
export const concat4d = op('concat4d', concat<Tensor4D>);

/**
 * Joins tensors of one shape and dtype along a new axis.
 * @example
 * tf.stack([[1, 2], [3, 4]]).shape; // [2, 2]
 */
export const stack = op('stack', <T extends Tensor>(tensors: (T | TensorLike)[], axis?: number): Tensor =>
  run(Pack, toTensors(tensors, 'tensors'), {axis: axis ?? 0}),
);
