import type {Each} from '../../../core/contract.js';
import type {HostTensor} from '../../../core/kernel-forms.js';
import {failIndex} from '../../../contracts/checks.js';
import {lanesAlong} from '../../../contracts/geometry/lanes.js';
import * as contracts from '../../../contracts/searching.js';
import {implement, implementHost} from '../forms.js';
import {selectGreatest} from '../loops/top-k.js';
import {uniqueSlices} from '../loops/unique.js';

function search(
  {sortedSequence, values}: Each<contracts.SearchInputs, HostTensor>,
  side: string,
  out: HostTensor,
): void {
  const {length} = lanesAlong(sortedSequence.shape, -1);
  const perRow = lanesAlong(values.shape, -1).length;
  values.values.forEach((value, index) => {
    const start = Math.floor(index / perRow) * length;
    let [low, high] = [0, length];
    while (low < high) {
      const middle = (low + high) >>> 1;
      const found = sortedSequence.values[start + middle];
      if (side === 'left' ? found < value : !(value < found)) low = middle + 1;
      else high = middle;
    }
    out.values[index] = low;
  });
}

function count(
  {x, weights}: Each<contracts.BincountInputs, HostTensor>,
  size: number,
  isBinary: boolean,
  out: HostTensor,
): void {
  const perRow = x.values.length / (out.values.length / size);
  const sums = new Float64Array(out.values.length);
  x.values.forEach((value, index) => {
    if (value < 0) failIndex(value, size);
    if (value >= size) return;
    const bin = Math.floor(index / perRow) * size + value;
    sums[bin] = isBinary ? 1 : sums[bin] + (weights.values.length > 0 ? weights.values[index] : 1);
  });
  out.values.set(sums);
}

export const topKKernel = implement(contracts.TopK, ({x}, {k}, [values, indices]) => {
  const {outer, length} = lanesAlong(x.shape, -1);
  for (let lane = 0; lane < outer; lane++) {
    const row = x.values.subarray(lane * length, (lane + 1) * length);
    const best = indices.values.subarray(lane * k, (lane + 1) * k);
    selectGreatest(row, best);
    for (let place = 0; place < k; place++) values.values[lane * k + place] = row[best[place]];
  }
});

export const uniqueKernel = implementHost(contracts.Unique, ({x}, {axis}) => uniqueSlices(x, axis));

export const searchSortedKernel = implement(contracts.SearchSorted, (inputs, {side}, out) =>
  search(inputs, side, out),
);

export const lowerBoundKernel = implement(contracts.LowerBound, (inputs, _, out) =>
  search(inputs, 'left', out),
);

export const upperBoundKernel = implement(contracts.UpperBound, (inputs, _, out) =>
  search(inputs, 'right', out),
);

export const bincountKernel = implement(contracts.Bincount, (inputs, {size}, out) =>
  count(inputs, size, false, out),
);

export const denseBincountKernel = implement(
  contracts.DenseBincount,
  (inputs, {size, binaryOutput = false}, out) => count(inputs, size, binaryOutput, out),
);
