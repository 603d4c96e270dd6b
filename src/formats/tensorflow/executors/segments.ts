import {lowestValue} from '../../../contracts/pooling.js';
import {fail} from '../../../core/errors.js';
import type {Tensor} from '../../../core/tensor.js';
import {number, numbers} from '../../../graph/values.js';
import {div, maximum, minimum, mul} from '../../../ops/arithmetic.js';
import {ones} from '../../../ops/filling.js';
import {gather} from '../../../ops/gathering.js';
import {sqrt} from '../../../ops/math.js';
import {unsortedSegmentSum} from '../../../ops/segments.js';
import {eager, type Executor, ignoring, reading} from '../executor.js';
import {wrapping} from '../narrow-types.js';
import {type Fold, foldSegments, rowsBySegment, rowsOf} from '../segments.js';

const LARGEST_FLOAT = 3.4028234663852886e38;

function fold(data: Tensor, ids: Tensor, count: number, how: Fold): Tensor {
  return foldSegments(rowsOf(data, ids), rowsBySegment(numbers(ids), count), how);
}

function highestValue({dtype}: Tensor): number {
  return -1 - lowestValue(dtype);
}

export const UnsortedSegmentSum = reading(
  [2],
  wrapping(([data, ids, count]) => unsortedSegmentSum(data, ids, number(count))),
);

export const UnsortedSegmentProd = eager(
  [1, 2],
  wrapping(([data, ids, count]) => fold(data, ids, number(count), {join: mul, neutral: 1})),
);

export const UnsortedSegmentMax = eager([1, 2], ([data, ids, count]) =>
  fold(data, ids, number(count), {join: maximum, neutral: Math.max(lowestValue(data.dtype), -LARGEST_FLOAT)}),
);

export const UnsortedSegmentMin = eager([1, 2], ([data, ids, count]) =>
  fold(data, ids, number(count), {join: minimum, neutral: Math.min(highestValue(data), LARGEST_FLOAT)}),
);

/** The number of segments, which is given or follows from the last id. */
function countOf(ids: Tensor, given?: Tensor): number {
  const list = numbers(ids);
  if (list.some((id, row) => id < (list[row - 1] ?? 0)))
    fail('the ids of the segments must be sorted, and not negative.');
  return given ? number(given) : (list.at(-1) ?? -1) + 1;
}

/** Each segment's sum, over some function of its number of rows. */
function scaledSums(
  data: Tensor,
  ids: Tensor,
  count: number,
  divisor = (rows: Tensor): Tensor => rows,
): Tensor {
  const rows = unsortedSegmentSum(
    ones(data.shape.map((length, axis) => (axis === 0 ? length : 1))),
    ids,
    count,
  );
  return div(unsortedSegmentSum(data, ids, count), divisor(maximum(rows, 1))).cast(data.dtype);
}

export const SegmentSum = eager(
  [1],
  wrapping(([data, ids]) => unsortedSegmentSum(data, ids, countOf(ids))),
);
export const SegmentMean = eager([1], ([data, ids]) => scaledSums(data, ids, countOf(ids)));
export const SegmentProd = eager(
  [1],
  wrapping(([data, ids]) => fold(data, ids, countOf(ids), {join: mul, neutral: 1})),
);

export const SegmentMax = eager([1], ([data, ids]) =>
  fold(data, ids, countOf(ids), {join: maximum, neutral: lowestValue(data.dtype), empty: 0}),
);

export const SegmentMin = eager([1], ([data, ids]) =>
  fold(data, ids, countOf(ids), {join: minimum, neutral: highestValue(data), empty: 0}),
);

export const SparseSegmentSumWithNumSegments = ignoring(
  ['sparse_gradient'],
  eager(
    [2, 3],
    wrapping(([data, indices, ids, count]) =>
      unsortedSegmentSum(gather(data, indices), ids, countOf(ids, count)),
    ),
  ),
);

export const SparseSegmentMeanWithNumSegments = ignoring(
  ['sparse_gradient'],
  eager([2, 3], ([data, indices, ids, count]) => scaledSums(gather(data, indices), ids, countOf(ids, count))),
);

export const SparseSegmentSqrtN = ignoring(
  ['sparse_gradient'],
  eager([2, 3], ([data, indices, ids, count]) =>
    scaledSums(gather(data, indices), ids, countOf(ids, count), sqrt),
  ),
);

export const SparseSegmentSqrtNWithNumSegments: Executor = SparseSegmentSqrtN;
