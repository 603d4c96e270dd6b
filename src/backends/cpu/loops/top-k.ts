import type {TypedArray} from '../../../core/dtypes.js';

/** Fills `best` with the indices of the greatest elements, greatest first. NaN is greatest, and ties keep their order. */
export function selectGreatest(row: TypedArray, best: TypedArray): void {
  const outranks = (a: number, b: number): boolean => {
    const [first, second] = [row[a], row[b]];
    if (first > second || first < second) return first > second;
    return Number.isNaN(first) === Number.isNaN(second) ? a < b : Number.isNaN(first);
  };
  // `best` is a heap with its worst member on top, whose place `index` takes before it sinks to where it belongs.
  const sink = (index: number, at: number, size: number): void => {
    for (let child = 2 * at + 1; child < size; at = child, child = 2 * at + 1) {
      if (child + 1 < size && outranks(best[child], best[child + 1])) child++;
      if (outranks(best[child], index)) break;
      best[at] = best[child];
    }
    best[at] = index;
  };
  const k = best.length;
  for (let index = k - 1; index >= 0; index--) sink(index, index, k);
  for (let index = k; index < row.length; index++) if (outranks(index, best[0])) sink(index, 0, k);
  for (let size = k - 1; size > 0; size--) {
    const worst = best[0];
    sink(best[size], 0, size);
    best[size] = worst;
  }
}
