// Plain numbers become float32, which moves those above 2 ** 24. Where that does not decide the dtype of the
// result, whole ones are read as int32.
import {toTensor} from '../../core/conversion.js';
import {isAnyTensor, type Tensor} from '../../core/tensor.js';
import type {TensorLike} from '../../core/types.js';

function isWhole(value: unknown): boolean {
  return Array.isArray(value) ? value.every(isWhole) : typeof value === 'number' && (value | 0) === value;
}

/** An argument as a tensor, which is int32 if it is plain whole numbers. */
export function toExactTensor<T extends Tensor>(value: T | TensorLike, name: string): T {
  return toTensor(value, name, isWhole(value) ? 'int32' : undefined);
}

/** An argument as a tensor that can be compared exactly with `other`. */
export function toComparable(value: Tensor | TensorLike, name: string, other: Tensor | TensorLike): Tensor {
  return (isAnyTensor(other) && other.dtype === 'int32' ? toExactTensor : toTensor)(value, name);
}
