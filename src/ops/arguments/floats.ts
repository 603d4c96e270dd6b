import {asDataType, toTensor} from '../../core/conversion.js';
import type {Tensor} from '../../core/tensor.js';
import type {TensorLike} from '../../core/types.js';

/** An argument as a float32 tensor, cast if it has another dtype. */
export function toFloats<T extends Tensor>(value: T | TensorLike, name: string): T {
  return asDataType(toTensor(value, name), 'float32');
}
