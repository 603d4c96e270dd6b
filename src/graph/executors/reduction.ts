import type {Tensor2D} from '../../core/types.js';
import {all, any, argMax, argMin, max, mean, min, prod, sum} from '../../ops/reduction.js';
import {cumprod, cumsum} from '../../ops/scan.js';
import {bincount, denseBincount} from '../../ops/searching.js';
import {euclideanNorm} from '../../ops/statistics.js';
import type {Executor} from '../executor.js';
import {number, numbers} from '../values.js';

export const All: Executor = ([x, axes], {keep_dims}) => all(x, numbers(axes), keep_dims);
export const Any: Executor = ([x, axes], {keep_dims}) => any(x, numbers(axes), keep_dims);
export const Max: Executor = ([x, axes], {keep_dims}) => max(x, numbers(axes), keep_dims);
export const Min: Executor = ([x, axes], {keep_dims}) => min(x, numbers(axes), keep_dims);
export const Prod: Executor = ([x, axes], {keep_dims}) => prod(x, numbers(axes), keep_dims);
export const Sum: Executor = ([x, axes], {keep_dims}) => sum(x, numbers(axes), keep_dims);
export const EuclideanNorm: Executor = ([x, axes], {keep_dims}) => euclideanNorm(x, numbers(axes), keep_dims);
export const ArgMax: Executor = ([x, axis]) => argMax(x, number(axis));
export const ArgMin: Executor = ([x, axis]) => argMin(x, number(axis));
export const Cumsum: Executor = ([x, axis], attrs) => cumsum(x, number(axis), attrs.exclusive, attrs.reverse);
export const Cumprod: Executor = ([x, axis], attrs) =>
  cumprod(x, number(axis), attrs.exclusive, attrs.reverse);

/** TensorFlow's mean of integers is an integer. */
export const Mean: Executor = ([x, axes], {keep_dims}) => mean(x, numbers(axes), keep_dims).cast(x.dtype);

export const Bincount: Executor = ([x, size, weights]) =>
  bincount(x.flatten(), weights.flatten(), number(size));

export const DenseBincount: Executor = ([x, size, weights], {binary_output}) =>
  denseBincount(x as Tensor2D, weights as Tensor2D, number(size), binary_output);
