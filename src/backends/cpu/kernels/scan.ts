import type {HostTensor} from '../../../core/kernel-forms.js';
import {lanesAlong} from '../../../contracts/geometry/lanes.js';
import {Cumprod, Cumsum, type ScanAttributes} from '../../../contracts/scan.js';
import {implement} from '../forms.js';
import {type Fold, forEachLane, productFold, sumFold} from '../loops/folds.js';

function scan(
  x: HostTensor,
  {axis, exclusive, reverse}: ScanAttributes,
  {initial, combine}: Fold,
  out: HostTensor,
): void {
  const lanes = lanesAlong(x.shape, axis);
  forEachLane(lanes, (start) => {
    let total = initial;
    for (let step = 0; step < lanes.length; step++) {
      const at = start + (reverse ? lanes.length - 1 - step : step) * lanes.inner;
      const next = combine(total, x.values[at]);
      out.values[at] = exclusive ? total : next;
      total = next;
    }
  });
}

export const cumsumKernel = implement(Cumsum, ({x}, attrs, out) => scan(x, attrs, sumFold(x.dtype), out));

export const cumprodKernel = implement(Cumprod, ({x}, attrs, out) =>
  scan(x, attrs, productFold(x.dtype), out),
);
