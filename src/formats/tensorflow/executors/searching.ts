import {checkShape, stridesOf} from '../../../core/shapes.js';
import {scalar, tensor, tensor1d} from '../../../ops/creation.js';
import {onesLike} from '../../../ops/filling.js';
import {gather} from '../../../ops/gathering.js';
import {equal, greater, isFinite, less, logicalAnd, where} from '../../../ops/logic.js';
import {all, any, sum} from '../../../ops/reduction.js';
import {lowerBound, topk, unique, upperBound} from '../../../ops/searching.js';
import {unsortedSegmentSum} from '../../../ops/segments.js';
import {range} from '../../../ops/sequences.js';
import {eager, everyInput, type Executor, reading} from '../executor.js';
import {number, numbers, valuesOf} from '../../../graph/values.js';

export const LowerBound: Executor = ([sorted, values]) => lowerBound(sorted, values);
export const UpperBound: Executor = ([sorted, values]) => upperBound(sorted, values);

export const Bucketize: Executor = ([x], {boundaries = []}) =>
  upperBound(tensor1d(boundaries), x.cast('float32').flatten()).reshape(x.shape);

export const TopKV2 = reading([1], ([x, k], {sorted = true}) => {
  const {values, indices} = topk(x, number(k), sorted);
  return [values, indices];
});

export const NthElement = reading([1], ([x, n], {reverse}) => {
  const rank = reverse ? number(n) : (x.shape.at(-1) as number) - 1 - number(n);
  return gather(topk(x, rank + 1).values, scalar(rank, 'int32'), -1);
});

/** Ties with the target count in its favour. A target that is no class, or a row that is not finite, is not among them. */
export const InTopKV2 = reading([2], ([scores, targets, k], attrs) => {
  const isTarget = equal(targets.reshape([targets.size, 1]), range(0, scores.shape[1] as number, 1, 'int32'));
  const above = sum(greater(scores, sum(where(isTarget, scores, 0), 1, true)), 1);
  return logicalAnd(
    less(above, k ? number(k) : attrs.k),
    logicalAnd(any(isTarget, 1), all(isFinite(scores), 1)),
  );
});

export const InTopK: Executor = InTopKV2;

export const UniqueV2 = eager(everyInput, ([x, axis]) => {
  const {values, indices} = unique(x, axis && number(axis));
  return [values, indices];
});

export const Unique: Executor = UniqueV2;

export const UniqueWithCountsV2 = eager(everyInput, ([x, axis]) => {
  const along = (axis && number(axis)) ?? 0;
  const {values, indices} = unique(x, along);
  return [values, indices, unsortedSegmentSum(onesLike(indices), indices, values.shape.at(along) as number)];
});

export const UniqueWithCounts: Executor = UniqueWithCountsV2;

// The ops for the next two are asynchronous, and `execute` is not.

export const Where = eager([0], ([condition]) => {
  const strides = stridesOf(condition.shape);
  const values = valuesOf(condition);
  const shape = [values.reduce((count, value) => count + Number(value !== 0), 0), condition.rank];
  const coordinates = new Int32Array(checkShape(shape));
  let next = 0;
  values.forEach((value, index) => {
    if (value !== 0)
      strides.forEach(
        (stride, axis) => (coordinates[next++] = Math.floor(index / stride) % condition.shape[axis]),
      );
  });
  return tensor(coordinates, shape, 'int32');
});

export const ListDiff = eager([0, 1], ([x, y]) => {
  const excluded = new Set(numbers(y));
  const values = numbers(x);
  const indices = [...values.keys()].filter((index) => !excluded.has(values[index]));
  return [
    tensor1d(
      indices.map((index) => values[index]),
      x.dtype,
    ),
    tensor1d(indices, 'int32'),
  ];
});
