import type {Tensor} from '../../core/tensor.js';
import type {Tensor4D} from '../../core/types.js';
import {batchNorm, localResponseNormalization} from '../../ops/normalization.js';
import type {Executor} from '../executor.js';
import {channelsLast} from '../windows.js';

export const FusedBatchNorm: Executor = ([x, scale, offset, average, variance], attrs) =>
  channelsLast<Tensor>(x, attrs, (input) =>
    batchNorm(input, average, variance, offset, scale, attrs.epsilon ?? 1e-4),
  );

export const FusedBatchNormV2: Executor = FusedBatchNorm;
export const FusedBatchNormV3: Executor = FusedBatchNorm;

export const LRN: Executor = ([x], {depth_radius = 5, bias = 1, alpha = 1, beta = 0.5}) =>
  localResponseNormalization(x as Tensor4D, depth_radius, bias, alpha, beta);
