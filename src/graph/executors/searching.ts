import {stridesOf} from '../../core/shapes.js';
import {tensor, tensor1d} from '../../ops/creation.js';
import {lowerBound, topk, unique, upperBound} from '../../ops/searching.js';
import {eager, everyInput, type Executor, reading} from '../executor.js';
import {number, numbers} from '../values.js';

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
  const coordinates: number[] = [];
  let count = 0;
  numbers(condition).forEach((value, index) => {
    if (value === 0) return;
    count++;
    strides.forEach((stride, axis) => coordinates.push(Math.floor(index / stride) % condition.shape[axis]));
  });
  return tensor(coordinates, [count, condition.rank], 'int32');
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
