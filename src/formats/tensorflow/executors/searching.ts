import {checkShape, stridesOf} from '../../../core/shapes.js';
import {tensor, tensor1d} from '../../../ops/creation.js';
import {lowerBound, topk, unique, upperBound} from '../../../ops/searching.js';
import {eager, everyInput, type Executor, reading} from '../executor.js';
import {number, numbers, valuesOf} from '../../../graph/values.js';

export const LowerBound: Executor = ([sorted, values]) => lowerBound(sorted, values);
export const UpperBound: Executor = ([sorted, values]) => upperBound(sorted, values);

export const TopKV2 = reading([1], ([x, k], {sorted = true}) => {
  const {values, indices} = topk(x, number(k), sorted);
  return [values, indices];
});

export const UniqueV2 = eager(everyInput, ([x, axis]) => {
  const {values, indices} = unique(x, axis && number(axis));
  return [values, indices];
});

export const Unique: Executor = UniqueV2;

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
