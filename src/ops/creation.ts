import {backend} from '../core/backend-registry.js';
import {inferShape, makeTensor} from '../core/conversion.js';
import type {DataType} from '../core/dtypes.js';
import {op} from '../core/operation.js';
import type {Tensor} from '../core/tensor.js';
import type {Rank, ShapeMap, TensorLike, WebGLData, WebGPUData} from '../core/types.js';

/** A tensor of a copy of the values: a number, nested arrays, a typed array, a texture or a GPU buffer. */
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
