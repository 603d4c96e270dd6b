import {fail} from '../../../core/errors.js';
import {checkLimit} from '../../../core/shapes.js';
import type {Tensor} from '../../../core/tensor.js';
import {add, div, divNoNan, mul, pow} from '../../../ops/arithmetic.js';
import {abs, rsqrt, sqrt, square} from '../../../ops/math.js';
import {batchNorm} from '../../../ops/normalization.js';
import {pad} from '../../../ops/padding.js';
import {sum} from '../../../ops/reduction.js';
import {slice} from '../../../ops/slicing.js';
import {along, axesOf, choose, wants} from '../arguments.js';
import {type Executor, ignoring, isBefore} from '../executor.js';
import {momentsOf, trainingBatchNorm} from '../moments.js';

function standardized(x: Tensor, axes: number[], epsilon: number): Tensor {
  const {centred, variance} = momentsOf(x, axes);
  return mul(centred, rsqrt(add(variance, epsilon)));
}

function scaledByChannel(x: Tensor, scale: Tensor, bias: Tensor): Tensor {
  return add(mul(x, along(scale, 1, x)), along(bias, 1, x));
}

export const BatchNormalization: Executor = (
  [x, ...statistics],
  {epsilon = 1e-5, momentum = 0.9, spatial = 1, training_mode},
  _,
  node,
) => {
  // Without `spatial`, there are statistics for each place.
  const [scale, bias, average, variance] = statistics.map((each) =>
    spatial && x.rank > 1 ? along(each, 1, x) : each,
  );
  if (training_mode) return trainingBatchNorm([x, scale, bias, average, variance], epsilon, momentum);
  if (wants(node, 1)) fail('its outputs for training need the attribute training_mode, of opset 14.');
  return batchNorm(x, average, variance, bias, scale, epsilon);
};

export const InstanceNormalization: Executor = ([x, scale, bias], {epsilon = 1e-5}) =>
  scaledByChannel(standardized(x, axesOf(x, 2), epsilon), scale, bias);

export const GroupNormalization = ignoring(
  ['stash_type'],
  ([x, scale, bias], {epsilon = 1e-5, num_groups}, _, node) => {
    const [batch, channels, ...lengths] = x.shape as number[];
    const groups = x.reshape([batch, num_groups, channels / num_groups, ...lengths]);
    const y = standardized(groups, axesOf(groups, 2), epsilon);
    // At first, the scale and the bias were given for each group.
    return isBefore(node, 21)
      ? scaledByChannel(y, scale, bias).reshape(x.shape)
      : scaledByChannel(y.reshape(x.shape), scale, bias);
  },
);

export const MeanVarianceNormalization: Executor = ([x], {axes = [0, 2, 3]}) => {
  const {centred, variance} = momentsOf(x, axes);
  return div(centred, add(sqrt(variance), 1e-9));
};

export const LpNormalization: Executor = ([x], {axis = -1, p = 2}) =>
  divNoNan(
    x,
    choose('p', `${p}`, {1: true, 2: false}) ? sum(abs(x), axis, true) : sqrt(sum(square(x), axis, true)),
  );

export const LRN: Executor = ([x], {alpha = 1e-4, beta = 0.75, bias = 1, size}) => {
  const before = (checkLimit(size, 'channels in a window', 4096) - 1) >> 1;
  const squares = pad(
    square(x),
    axesOf(x).map((axis) => (axis === 1 ? [before, size - 1 - before] : [0, 0])),
  );
  const sums = Array.from({length: size}, (_, first) => slice(squares, [0, first], x.shape)).reduce((a, b) =>
    add(a, b),
  );
  return mul(x, pow(add(mul(sums, alpha / size), bias), -beta));
};
