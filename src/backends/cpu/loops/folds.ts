import type {DataType} from '../../../core/dtypes.js';
import type {HostTensor} from '../../../core/kernel-forms.js';
import {type Axes, type Lanes, reductionPasses} from '../../../contracts/geometry/lanes.js';

/** How elements combine, and the result for none. Floats combine as doubles, so that long sums stay accurate. */
export interface Fold {
  initial: number;
  combine(total: number, value: number): number;
}

export function sumFold(dtype: DataType): Fold {
  return {initial: 0, combine: dtype === 'int32' ? (a, b): number => (a + b) | 0 : (a, b): number => a + b};
}

export function productFold(dtype: DataType): Fold {
  return {initial: 1, combine: dtype === 'int32' ? Math.imul : (a, b): number => a * b};
}

export function maximumFold(dtype: DataType): Fold {
  return {initial: dtype === 'bool' ? 0 : dtype === 'int32' ? -(2 ** 31) : -Infinity, combine: Math.max};
}

export function minimumFold(dtype: DataType): Fold {
  return {initial: dtype === 'bool' ? 1 : dtype === 'int32' ? 2 ** 31 - 1 : Infinity, combine: Math.min};
}

/** Calls `visit` with the offset of each lane's first element, and the lane's number. */
export function forEachLane(
  {outer, length, inner}: Lanes,
  visit: (start: number, lane: number) => void,
): void {
  for (let plane = 0; plane < outer; plane++) {
    for (let column = 0; column < inner; column++)
      visit(plane * length * inner + column, plane * inner + column);
  }
}

function foldLanes(values: ArrayLike<number>, lanes: Lanes, {initial, combine}: Fold): Float64Array {
  const totals = new Float64Array(lanes.outer * lanes.inner);
  forEachLane(lanes, (start, lane) => {
    let total = initial;
    for (let step = 0; step < lanes.length; step++)
      total = combine(total, values[start + step * lanes.inner]);
    totals[lane] = total;
  });
  return totals;
}

/** What is left when `axes` are folded away. */
export function foldAxes(x: HostTensor, axes: Axes, foldOf: (dtype: DataType) => Fold): ArrayLike<number> {
  const fold = foldOf(x.dtype);
  return reductionPasses(x.shape, axes).reduce<ArrayLike<number>>(
    (values, lanes) => foldLanes(values, lanes, fold),
    x.values,
  );
}
