import {fail} from '../../../core/errors.js';
import type {HostTensor} from '../../../core/kernel-forms.js';
import {checkLimit, resolveShape, showShape, sizeOf} from '../../../core/shapes.js';
import * as contracts from '../../../contracts/sparse.js';
import {implement, implementHost} from '../forms.js';
import {blankTensor, checkAscending, checkIndices} from '../loops/host-lists.js';

export const sparseFillEmptyRowsKernel = implementHost(
  contracts.SparseFillEmptyRows,
  ({indices, values, denseShape, defaultValue}) => {
    const [count, rank] = indices.shape;
    const isEmpty = blankTensor([checkLimit(denseShape.values[0], 'rows')], 'bool');
    const rows = Int32Array.from({length: count}, (_, entry) => indices.values[entry * rank]);
    checkIndices(rows, isEmpty.shape[0], 'the row of indices');
    const lengths = new Int32Array(isEmpty.shape[0]);
    for (const row of rows) lengths[row]++;
    let total = 0;
    const next = lengths.map((length) => (total += Math.max(length, 1)) - Math.max(length, 1));

    const filledIndices = blankTensor([total, rank], 'int32');
    const filledValues = blankTensor([total], values.dtype);
    const places = blankTensor([count], 'int32');
    rows.forEach((row, entry) => {
      const place = (places.values[entry] = next[row]++);
      filledIndices.values.set(indices.values.subarray(entry * rank, (entry + 1) * rank), place * rank);
      filledValues.values[place] = values.values[entry];
    });
    lengths.forEach((length, row) => {
      if (length > 0) return;
      isEmpty.values[row] = 1;
      filledIndices.values[next[row] * rank] = row;
      filledValues.values[next[row]] = defaultValue.values[0];
    });
    return [filledIndices, filledValues, isEmpty, places];
  },
);

export const sparseReshapeKernel = implement(
  contracts.SparseReshape,
  ({inputIndices, inputShape, newShape}, _, [indices, shape]) => {
    const from = [...inputShape.values];
    const to = resolveShape([...newShape.values], from);
    shape.values.set(to);
    for (let entry = 0; entry < indices.shape[0]; entry++) {
      const location = [...inputIndices.values.subarray(entry * from.length, (entry + 1) * from.length)];
      if (location.some((at, axis) => at < 0 || at >= from[axis])) {
        fail(`the index ${showShape(location)} is not in the shape ${showShape(from)}.`);
      }
      let flat = location.reduce((offset, at, axis) => offset * from[axis] + at, 0);
      for (let axis = to.length - 1; axis >= 0; flat = Math.floor(flat / to[axis--])) {
        indices.values[entry * to.length + axis] = flat % to[axis];
      }
    }
  },
);

function reduceSegments(
  {data, indices, segmentIds}: Record<'data' | 'indices' | 'segmentIds', HostTensor>,
  isMean: boolean,
): HostTensor {
  const ids = segmentIds.values;
  checkAscending(ids, 'segmentIds');
  checkIndices(indices.values, data.shape[0], 'indices');
  const out = blankTensor([(ids.at(-1) ?? -1) + 1, ...data.shape.slice(1)], data.dtype);
  const width = sizeOf(data.shape.slice(1));
  const sums = new Float64Array(width);
  for (let start = 0, end = 0; start < ids.length; start = end) {
    for (sums.fill(0); ids[end] === ids[start]; end++) {
      const row = indices.values[end] * width;
      for (let column = 0; column < width; column++) sums[column] += data.values[row + column];
    }
    out.values.set(isMean ? sums.map((sum) => sum / (end - start)) : sums, ids[start] * width);
  }
  return out;
}

export const sparseSegmentMeanKernel = implementHost(contracts.SparseSegmentMean, (inputs) =>
  reduceSegments(inputs, true),
);

export const sparseSegmentSumKernel = implementHost(contracts.SparseSegmentSum, (inputs) =>
  reduceSegments(inputs, false),
);
