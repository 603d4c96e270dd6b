import {backend} from '../core/backend-registry.js';
import {inferShape, makeTensor, toTensor} from '../core/conversion.js';
import type {DataType, DataTypeMap} from '../core/dtypes.js';
import {fail} from '../core/errors.js';
import {op} from '../core/operation.js';
import {showShape} from '../core/shapes.js';
import {type Tensor, TensorBuffer, type Variable} from '../core/tensor.js';
import type {
  Rank,
  Scalar,
  ScalarLike,
  ShapeMap,
  Tensor1D,
  TensorLike,
  WebGLData,
  WebGPUData,
} from '../core/types.js';

/**
 * A tensor of a copy of the values: a number, nested arrays, a typed array, a texture or a GPU buffer.
 * @example
 * tf.tensor([[1, 2], [3, 4]]).shape; // [2, 2]
 * tf.tensor([1, 2, 3, 4], [1, 4], 'int32').arraySync(); // [[1, 2, 3, 4]]
 */
export const tensor = op(
  'tensor',
  <R extends Rank>(
    values: TensorLike | WebGLData | WebGPUData,
    shape?: ShapeMap[R],
    dtype?: DataType,
  ): Tensor<R> => {
    const isOnGpu =
      typeof values === 'object' &&
      values &&
      !('length' in values) &&
      ('texture' in values || 'buffer' in values);
    if (!isOnGpu) return makeTensor(values, shape, dtype);
    return backend().createTensorFromGPUData(
      values,
      shape ?? inferShape(values),
      dtype ?? 'float32',
    ) as Tensor<R>;
  },
);

/** A tensor of rank 0. */
export const scalar = op('scalar', (value: ScalarLike, dtype?: DataType): Scalar => {
  if (inferShape(value, dtype).length > 0)
    fail('the value must be one number, boolean or string, not an array.');
  return makeTensor(value, [], dtype);
});

/** A tensor of rank 1. */
export const tensor1d = op('tensor1d', (values: TensorLike, dtype?: DataType): Tensor1D => {
  const shape = inferShape(values, dtype);
  if (shape.length !== 1) fail(`the values must be a flat array, but have shape ${showShape(shape)}.`);
  return makeTensor(values, null, dtype);
});

/** @inline */
type RankedMaker<R extends Rank> = (values: TensorLike, shape?: ShapeMap[R], dtype?: DataType) => Tensor<R>;

function rankedMaker<R extends Rank>(rank: number): RankedMaker<R> {
  return op(`tensor${rank}d`, (values: TensorLike, shape?: ShapeMap[R], dtype?: DataType): Tensor<R> => {
    if (shape && shape.length !== rank)
      fail(`the shape must have ${rank} lengths, but is ${showShape(shape)}.`);
    const found = inferShape(values, dtype);
    if (found.length !== rank && !(found.length === 1 && shape)) {
      fail(
        `the values must be nested ${rank} deep, or be flat and come with a shape, but have shape ${showShape(found)}.`,
      );
    }
    return makeTensor(values, shape, dtype);
  });
}

/** A tensor of rank 2, of nested values or of flat ones and a shape. */
export const tensor2d = rankedMaker<Rank.R2>(2);

/** A tensor of rank 3, of nested values or of flat ones and a shape. */
export const tensor3d = rankedMaker<Rank.R3>(3);

/** A tensor of rank 4, of nested values or of flat ones and a shape. */
export const tensor4d = rankedMaker<Rank.R4>(4);

/** A tensor of rank 5, of nested values or of flat ones and a shape. */
export const tensor5d = rankedMaker<Rank.R5>(5);

/** A tensor of rank 6, of nested values or of flat ones and a shape. */
export const tensor6d = rankedMaker<Rank.R6>(6);

const makeVariable = op(
  'variable',
  (initialValue: Tensor, trainable: boolean, name?: string, dtype?: DataType): Variable =>
    toTensor(initialValue, 'initialValue').variable(trainable, name, dtype),
);

/**
 * A tensor that can take new values, and that optimizers train unless `trainable` is false or null.
 * @example
 * const count = tf.variable(tf.scalar(1));
 * count.assign(count.add(1));
 * count.arraySync(); // 2
 */
export function variable<R extends Rank>(
  initialValue: Tensor<R>,
  trainable = true,
  name?: string,
  dtype?: DataType,
): Variable<R> {
  return makeVariable(initialValue, Boolean(trainable), name, dtype) as Variable<R>;
}

/** Values on the host, zeros unless given, that can be set one at a time and then made a tensor. */
export function buffer<R extends Rank, D extends DataType = 'float32'>(
  shape: ShapeMap[R],
  dtype?: D,
  values?: DataTypeMap[D],
): TensorBuffer<R, D> {
  return new TensorBuffer(shape, dtype, values);
}

/** Logs a tensor's values, and when verbose its dtype and shape. */
export function print<T extends Tensor>(x: T, verbose = false): void {
  x.print(verbose);
}
