// What the kernels of sparse, ragged and string tensors share.
import {type DataType, type TypedArray, zeroValues} from '../../../core/dtypes.js';
import {fail} from '../../../core/errors.js';
import type {HostTensor} from '../../../core/kernel-forms.js';
import {checkShape} from '../../../core/shapes.js';

/** A tensor of zeros or empty strings. Elements of one dtype can be assigned from any other `HostTensor` of it. */
export function blankTensor(shape: number[], dtype: DataType): HostTensor {
  return {shape, dtype, values: zeroValues(dtype, checkShape(shape, dtype)) as TypedArray};
}

/** An int32 tensor of a list, by default a vector. */
export function integerTensor(list: number[], shape = [list.length]): HostTensor {
  return {shape, dtype: 'int32', values: Int32Array.from(list)};
}

/** Refuses a value that is not from 0 up to but not including `limit`. */
export function checkIndices(values: TypedArray, limit: number, name: string): void {
  const at = values.findIndex((value) => value < 0 || value >= limit);
  if (at >= 0) fail(`${name}[${at}] is ${values[at]}, which is not in [0, ${limit}).`);
}

/** Refuses values that are negative or ever go down. */
export function checkAscending(values: TypedArray, name: string): void {
  const at = values.findIndex((value, index) => value < (values[index - 1] ?? 0));
  if (at >= 0) fail(`${name} must be sorted and not negative, but element ${at} is ${values[at]}.`);
}

/** Refuses offsets that do not cut `count` elements into rows. */
export function checkSplits(splits: TypedArray, count: number, name: string): void {
  checkAscending(splits, name);
  if (splits[0] !== 0 || splits.at(-1) !== count) {
    fail(`${name} must run from 0 to ${count}, but runs from ${splits[0]} to ${splits.at(-1)}.`);
  }
}
