// Each run draws new numbers, as in TensorFlow. Its generator is another, so the nodes' seeds are not used.
import type {Tensor2D} from '../../core/types.js';
import {
  multinomial,
  randomStandardNormal,
  randomUniform,
  randomUniformInt,
  truncatedNormal,
} from '../../ops/random.js';
import type {Executor} from '../executor.js';
import {number, numbers} from '../values.js';

export const RandomStandardNormal: Executor = ([shape]) => randomStandardNormal(numbers(shape));
export const RandomUniform: Executor = ([shape], {minval = 0, maxval = 1}) =>
  randomUniform(numbers(shape), minval, maxval);
export const TruncatedNormal: Executor = ([shape], {means = 0, stddev = 1}) =>
  truncatedNormal(numbers(shape), means, stddev);
export const Multinomial: Executor = ([logits, count]) => multinomial(logits as Tensor2D, number(count));

export const RandomUniformInt: Executor = ([shape, low, high], {minval, maxval}) =>
  randomUniformInt(numbers(shape), low ? number(low) : minval, high ? number(high) : maxval);
