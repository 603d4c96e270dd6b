import {run} from '../core/tensor.js';
import {
  ClipByValue,
  Elu,
  EluGrad,
  LeakyRelu,
  Prelu,
  Relu,
  Relu6,
  Selu,
  SELU_SCALE,
  SELU_SCALE_ALPHA,
  Sigmoid,
  Softplus,
  Step,
} from '../kernels/activation.js';
import {gradient} from '../core/gradient-registry.js';
import {sigmoid} from '../ops/activation.js';
import {add, mul, sub} from '../ops/arithmetic.js';
import {greater, greaterEqual, less, lessEqual, logicalAnd, where} from '../ops/logic.js';
import {broadcastGradient} from './shared/broadcast-gradient.js';
import {unaryGradient} from './shared/unary-gradient.js';

export const stepGradient = gradient(Step, {});

// The output is positive where the input is, and unlike the input it outlives a fused kernel.
export const reluGradient = unaryGradient(Relu, (dy, _, y) => where(greater(y, 0), dy, 0));

export const relu6Gradient = unaryGradient(Relu6, (dy, _, y) =>
  where(logicalAnd(greater(y, 0), less(y, 6)), dy, 0),
);

export const leakyReluGradient = unaryGradient(LeakyRelu, (dy, x, _, {alpha}) =>
  where(greater(x, 0), dy, mul(dy, alpha)),
);

export const preluGradient = broadcastGradient(Prelu, {
  x: (dy, {x, alpha}) => where(greater(x, 0), dy, mul(dy, alpha)),
  alpha: (dy, {x}) => where(greater(x, 0), 0, mul(dy, x)),
});

export const eluGradient = unaryGradient(Elu, (dy, _, y) => run(EluGrad, {dy, y}, {}));

export const eluGradGradient = broadcastGradient(EluGrad, {
  dy: (ddx, {y}) => run(EluGrad, {dy: ddx, y}, {}),
  y: (ddx, {dy, y}) => where(less(y, 0), mul(ddx, dy), 0),
});

export const seluGradient = unaryGradient(Selu, (dy, _, y) =>
  mul(dy, where(greater(y, 0), SELU_SCALE, add(y, SELU_SCALE_ALPHA))),
);

export const sigmoidGradient = unaryGradient(Sigmoid, (dy, _, y) => mul(dy, mul(y, sub(1, y))));

export const softplusGradient = unaryGradient(Softplus, (dy, x) => mul(dy, sigmoid(x)));

export const clipByValueGradient = unaryGradient(ClipByValue, (dy, x, _, {clipValueMin, clipValueMax}) =>
  where(logicalAnd(greaterEqual(x, clipValueMin), lessEqual(x, clipValueMax)), dy, 0),
);
