import * as contracts from '../contracts/activation.js';
import {toTensor} from '../core/conversion.js';
import {op} from '../core/operation.js';
import {run, type Tensor} from '../core/tensor.js';
import type {TensorLike} from '../core/types.js';
import {unaryOp} from './arguments/elementwise.js';
import {maximum, minimum} from './arithmetic.js';
import {fill} from './filling.js';
import {neg} from './math.js';

/**
 * `max(x, 0)`.
 * @example
 * tf.relu([-1, 2]).arraySync(); // [0, 2]
 */
export const relu = unaryOp('relu', contracts.Relu);

/** `min(max(x, 0), 6)`. */
export const relu6 = unaryOp('relu6', contracts.Relu6);

/** `x` where it is positive, and `exp(x) - 1` elsewhere. */
export const elu = unaryOp('elu', contracts.Elu, 'float32');

/** `elu`, scaled so that it keeps a mean of 0 and a variance of 1. */
export const selu = unaryOp('selu', contracts.Selu);

/** `1 / (1 + exp(-x))`. */
export const sigmoid = unaryOp('sigmoid', contracts.Sigmoid, 'float32');

/** `log(1 + exp(x))`. */
export const softplus = unaryOp('softplus', contracts.Softplus);

/** `log(sigmoid(x))`, precise for large `|x|`. */
export const logSigmoid = op('logSigmoid', <T extends Tensor>(x: T | TensorLike): T =>
  neg(softplus(neg(toTensor(x, 'x')))),
);

/** `x` where it is positive, and `alpha * x` elsewhere. */
export const leakyRelu = op('leakyRelu', <T extends Tensor>(x: T | TensorLike, alpha: number = 0.2): T =>
  run(contracts.LeakyRelu, {x: toTensor(x, 'x')}, {alpha}),
);

/** `leakyRelu` with a tensor of slopes, broadcast. */
export const prelu = op('prelu', <T extends Tensor>(x: T | TensorLike, alpha: T | TensorLike): T =>
  run(contracts.Prelu, {x: toTensor(x, 'x'), alpha: toTensor(alpha, 'alpha')}, {}),
);

/** 1 where `x` is positive, and `alpha` elsewhere. NaN stays NaN. */
export const step = op('step', <T extends Tensor>(x: T | TensorLike, alpha: number = 0): T =>
  run(contracts.Step, {x: toTensor(x, 'x')}, {alpha}),
);

/**
 * Brings each element within the bounds. NaN stays NaN.
 * @example
 * tf.clipByValue([-5, 1, 5], 0, 2).arraySync(); // [0, 1, 2]
 */
export const clipByValue = op(
  'clipByValue',
  <T extends Tensor>(x: T | TensorLike, clipValueMin: number, clipValueMax: number): T => {
    const input = toTensor(x, 'x');
    // Generated kernels take their attributes as float32, which would move an integer bound above 2 ** 24.
    const needsInts =
      input.dtype === 'int32' && [clipValueMin, clipValueMax].some((bound) => bound !== Math.fround(bound));
    if (!needsInts || !(clipValueMin <= clipValueMax))
      return run(contracts.ClipByValue, {x: input}, {clipValueMin, clipValueMax});
    const bound = (value: number): Tensor =>
      fill([], Math.min(Math.max(value, -(2 ** 31)), 2 ** 31 - 1) | 0, 'int32');
    return minimum(maximum(input, bound(clipValueMin)), bound(clipValueMax));
  },
);
