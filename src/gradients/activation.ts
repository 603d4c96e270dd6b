import {run} from '../core/tensor.js';
import * as contracts from '../contracts/activation.js';
import {SELU_SCALE, SELU_SCALE_ALPHA} from '../contracts/activation.js';
import {gradient} from '../core/gradient-registry.js';
import {sigmoid} from '../ops/activation.js';
import {add, mul, sub} from '../ops/arithmetic.js';
import {greater, greaterEqual, less, lessEqual, logicalAnd, where} from '../ops/logic.js';
import {broadcastGradient} from './shared/broadcast-gradient.js';
import {unaryGradient} from './shared/unary-gradient.js';

export const stepGradient = gradient(contracts.Step, {});

// The output is positive where the input is, and unlike the input it outlives a fused kernel.
export const reluGradient = unaryGradient(contracts.Relu, (dy, _, y) => where(greater(y, 0), dy, 0));

export const relu6Gradient = unaryGradient(contracts.Relu6, (dy, _, y) =>
  where(logicalAnd(greater(y, 0), less(y, 6)), dy, 0),
);

export const leakyReluGradient = unaryGradient(contracts.LeakyRelu, (dy, x, _, {alpha}) =>
  where(greater(x, 0), dy, mul(dy, alpha)),
);

export const preluGradient = broadcastGradient(contracts.Prelu, {
  x: (dy, {x, alpha}) => where(greater(x, 0), dy, mul(dy, alpha)),
  alpha: (dy, {x}) => where(greater(x, 0), 0, mul(dy, x)),
});

export const eluGradient = unaryGradient(contracts.Elu, (dy, _, y) => run(contracts.EluGrad, {dy, y}, {}));

export const eluGradGradient = broadcastGradient(contracts.EluGrad, {
  dy: (ddx, {y}) => run(contracts.EluGrad, {dy: ddx, y}, {}),
  y: (ddx, {dy, y}) => where(less(y, 0), mul(ddx, dy), 0),
});

export const seluGradient = unaryGradient(contracts.Selu, (dy, _, y) =>
  mul(dy, where(greater(y, 0), SELU_SCALE, add(y, SELU_SCALE_ALPHA))),
);

export const sigmoidGradient = unaryGradient(contracts.Sigmoid, (dy, _, y) => mul(dy, mul(y, sub(1, y))));

export const softplusGradient = unaryGradient(contracts.Softplus, (dy, x) => mul(dy, sigmoid(x)));

export const clipByValueGradient = unaryGradient(
  contracts.ClipByValue,
  (dy, x, _, {clipValueMin, clipValueMax}) =>
    where(logicalAnd(greaterEqual(x, clipValueMin), lessEqual(x, clipValueMax)), dy, 0),
);
