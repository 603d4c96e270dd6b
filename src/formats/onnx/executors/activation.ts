import {parseAxis, sizeOf} from '../../../core/shapes.js';
import type {Tensor} from '../../../core/tensor.js';
import {clipByValue, leakyRelu, prelu, relu, sigmoid, softplus} from '../../../ops/activation.js';
import {add, div, maximum, minimum, mul, sub} from '../../../ops/arithmetic.js';
import {equal, greater, less, where} from '../../../ops/logic.js';
import {expm1, tanh} from '../../../ops/math.js';
import {argMax} from '../../../ops/reduction.js';
import {logSoftmax, softmax} from '../../../ops/softmax.js';
import {hardSigmoid, scaledElu, softsign, thresholded} from '../activations.js';
import {type Executor, isBefore} from '../executor.js';
import {placesOn} from '../indices.js';
import {moveAxis} from '../layouts.js';

export const Relu: Executor = ([x]) => relu(x);
export const LeakyRelu: Executor = ([x], {alpha = 0.01}) => leakyRelu(x, alpha);
export const PRelu: Executor = ([x, slope]) =>
  x.dtype === 'int32' ? where(less(x, 0), mul(x, slope), x) : prelu(x, slope);
export const ThresholdedRelu: Executor = ([x], {alpha = 1}) => thresholded(x, alpha);
export const Elu: Executor = ([x], {alpha = 1}) => scaledElu(x, alpha);
export const Celu: Executor = ([x], {alpha = 1}) => where(less(x, 0), mul(expm1(div(x, alpha)), alpha), x);
export const Selu: Executor = ([x], {alpha = 1.6732632423543772, gamma = 1.0507009873554805}) =>
  mul(scaledElu(x, alpha), gamma);
export const Sigmoid: Executor = ([x]) => sigmoid(x);
export const HardSigmoid: Executor = ([x], {alpha = 0.2, beta = 0.5}) => hardSigmoid(x, alpha, beta);
export const HardSwish: Executor = ([x]) => mul(x, hardSigmoid(x, 1 / 6, 0.5));
export const Swish: Executor = ([x], {alpha = 1}) => mul(x, sigmoid(mul(x, alpha)));
export const Softplus: Executor = ([x]) => softplus(x);
export const Softsign: Executor = ([x]) => softsign(x);
export const Mish: Executor = ([x]) => mul(x, tanh(softplus(x)));

export const Shrink: Executor = ([x], {bias = 0, lambd = 0.5}) =>
  where(less(x, -lambd), add(x, bias), where(greater(x, lambd), sub(x, bias), 0)).cast(x.dtype);

export const Clip: Executor = ([x, low, high], {min, max}) => {
  if ((min ?? max) !== undefined)
    return clipByValue(x, Math.min(min ?? -Infinity, max ?? Infinity), max ?? Infinity);
  const raised = low ? maximum(x, low.reshape([])) : x;
  return high ? minimum(raised, high.reshape([])) : raised;
};

/** Before opset 13, all the axes from `axis` on count as one. */
function alongAxis(apply: (x: Tensor, axis: number) => Tensor): Executor {
  return ([x], {axis}, _, node) => {
    const [at, last] = [parseAxis(axis ?? (isBefore(node, 13) ? 1 : -1), x.rank), x.rank - 1];
    if (!isBefore(node, 13)) return moveAxis(apply(moveAxis(x, at, last), last), last, at);
    return apply(x.reshape([...x.shape.slice(0, at), sizeOf(x.shape.slice(at))]), at).reshape(x.shape);
  };
}

export const Softmax = alongAxis(softmax);
export const LogSoftmax = alongAxis(logSoftmax);
export const Hardmax = alongAxis((x, axis) =>
  equal(
    argMax(x, axis).reshape(x.shape.map((length, at) => (at === axis ? 1 : length))),
    placesOn(x, axis),
  ).cast('float32'),
);
