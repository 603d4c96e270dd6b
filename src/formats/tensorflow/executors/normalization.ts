import type {Tensor} from '../../../core/tensor.js';
import type {Tensor4D} from '../../../core/types.js';
import {add, mul} from '../../../ops/arithmetic.js';
import {batchNorm, localResponseNormalization} from '../../../ops/normalization.js';
import {moments} from '../../../ops/statistics.js';
import type {Executor} from '../executor.js';
import {channelsLast} from '../windows.js';

/** In training it uses the batch's own statistics, and also gives the running ones moved towards those. */
export const FusedBatchNorm: Executor = ([x, scale, offset, average, variance], attrs) => {
  const {epsilon = 1e-4, is_training = true, exponential_avg_factor: factor = 1} = attrs;
  let statistics = [average, variance];
  const y = channelsLast<Tensor>(x, attrs, (input) => {
    if (!is_training) return batchNorm(input, average, variance, offset, scale, epsilon);
    const batch = moments(input, [...input.shape.keys()].slice(0, -1));
    const count = input.size / scale.size;
    const unbiased = mul(batch.variance, count / Math.max(count - 1, 1));
    statistics = [batch.mean, unbiased].map((seen, index) =>
      factor === 1 ? seen : add(mul(statistics[index], 1 - factor), mul(seen, factor)),
    );
    return batchNorm(input, batch.mean, batch.variance, offset, scale, epsilon);
  });
  return [y, ...statistics];
};

export const FusedBatchNormV2: Executor = FusedBatchNorm;
export const FusedBatchNormV3: Executor = FusedBatchNorm;

export const LRN: Executor = ([x], {depth_radius = 5, bias = 1, alpha = 1, beta = 0.5}) =>
  localResponseNormalization(x as Tensor4D, depth_radius, bias, alpha, beta);
