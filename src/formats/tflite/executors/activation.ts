import {clipByValue, relu6} from '../../../ops/activation.js';
import {add, div, maximum, mul} from '../../../ops/arithmetic.js';
import {sqrt, square} from '../../../ops/math.js';
import {sum} from '../../../ops/reduction.js';
import {softmax} from '../../../ops/softmax.js';
import {gelu} from '../../../ops/transformer.js';
import {activated} from '../activating.js';
import type {Executor} from '../executor.js';

export {
  Elu as ELU,
  LeakyRelu as LEAKY_RELU,
  LogSoftmax as LOG_SOFTMAX,
  Prelu as PRELU,
  Relu as RELU,
  Relu6 as RELU6,
  Sigmoid as LOGISTIC,
} from '../../tensorflow/executors/activation.js';
export {LRN as LOCAL_RESPONSE_NORMALIZATION} from '../../tensorflow/executors/normalization.js';

export const RELU_N1_TO_1: Executor = ([x]) => clipByValue(x, -1, 1);
export const RELU_0_TO_1: Executor = ([x]) => clipByValue(x, 0, 1);
export const HARD_SWISH: Executor = ([x]) => mul(x, mul(relu6(add(x, 3)), 1 / 6));
export const SOFTMAX: Executor = ([x], {beta}) => softmax(beta === 1 ? x : mul(x, beta));

export const GELU: Executor = ([x], {approximate}) => gelu(x, Boolean(approximate));

export const L2_NORMALIZATION: Executor = ([x], attrs) =>
  activated(div(x, maximum(sqrt(sum(square(x), -1, true)), 1e-6)), attrs);
