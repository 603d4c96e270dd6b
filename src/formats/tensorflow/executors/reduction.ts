import type {Tensor2D} from '../../../core/types.js';
import {all, any, argMax, argMin, max, mean, min, prod, sum} from '../../../ops/reduction.js';
import {cumprod, cumsum} from '../../../ops/scan.js';
import {bincount, denseBincount} from '../../../ops/searching.js';
import {euclideanNorm} from '../../../ops/statistics.js';
import {reading} from '../executor.js';
import {wrapping} from '../narrow-types.js';
import {number, numbers} from '../../../graph/values.js';

export const All = reading([1], ([x, axes], {keep_dims}) => all(x, numbers(axes), keep_dims));
export const Any = reading([1], ([x, axes], {keep_dims}) => any(x, numbers(axes), keep_dims));
export const Max = reading([1], ([x, axes], {keep_dims}) => max(x, numbers(axes), keep_dims));
export const Min = reading([1], ([x, axes], {keep_dims}) => min(x, numbers(axes), keep_dims));
export const Prod = reading(
  [1],
  wrapping(([x, axes], {keep_dims}) => prod(x, numbers(axes), keep_dims)),
);
export const Sum = reading(
  [1],
  wrapping(([x, axes], {keep_dims}) => sum(x, numbers(axes), keep_dims)),
);
export const EuclideanNorm = reading([1], ([x, axes], {keep_dims}) =>
  euclideanNorm(x, numbers(axes), keep_dims),
);
export const ArgMax = reading([1], ([x, axis]) => argMax(x, number(axis)));
export const ArgMin = reading([1], ([x, axis]) => argMin(x, number(axis)));
export const Cumsum = reading(
  [1],
  wrapping(([x, axis], attrs) => cumsum(x, number(axis), attrs.exclusive, attrs.reverse)),
);
export const Cumprod = reading(
  [1],
  wrapping(([x, axis], attrs) => cumprod(x, number(axis), attrs.exclusive, attrs.reverse)),
);

/** TensorFlow's mean of integers is an integer. */
export const Mean = reading([1], ([x, axes], {keep_dims}) => mean(x, numbers(axes), keep_dims).cast(x.dtype));

export const Bincount = reading([1], ([x, size, weights]) =>
  bincount(x.flatten(), weights.flatten(), number(size)),
);

export const DenseBincount = reading([1], ([x, size, weights], {binary_output}) =>
  denseBincount(x as Tensor2D, weights as Tensor2D, number(size), binary_output),
);
