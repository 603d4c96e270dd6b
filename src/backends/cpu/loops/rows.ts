import type {TypedArray} from '../../../core/dtypes.js';
import type {HostTensor} from '../../../core/kernel-forms.js';
import {failIndex} from '../../../contracts/checks.js';
import type {IndexedRows} from '../../../contracts/geometry/indexed-rows.js';

/** The index itself, if an axis of that length has it. */
export function checkedIndex(index: number, length: number): number {
  return index >= 0 && index < length ? index : failIndex(index, length);
}

/** Calls `visit` with the offset that each coordinate names, and the offset of its row among all the rows. */
export function forEachRow(
  indices: HostTensor,
  {count, lengths, inner}: IndexedRows,
  visit: (named: number, packed: number) => void,
): void {
  for (let row = 0, next = 0; row < count; row++) {
    let place = 0;
    for (const length of lengths) place = place * length + checkedIndex(indices.values[next++], length);
    visit(place * inner, row * inner);
  }
}

export function copyRow(
  source: TypedArray,
  from: number,
  target: TypedArray,
  to: number,
  length: number,
): void {
  for (let index = 0; index < length; index++) target[to + index] = source[from + index];
}

/** Adds to sums that are kept as doubles, so that long ones stay accurate. int32 sums wrap, and booleans take "or". */
export function addRow(
  {values, dtype}: HostTensor,
  from: number,
  sums: Float64Array,
  to: number,
  length: number,
): void {
  for (let index = 0; index < length; index++) {
    const sum = sums[to + index] + values[from + index];
    sums[to + index] = dtype === 'float32' ? sum : dtype === 'int32' ? sum | 0 : Math.min(sum, 1);
  }
}
