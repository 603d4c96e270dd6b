import type {Tensor} from '../../core/tensor.js';
import {
  clipByValue,
  elu,
  leakyRelu,
  logSigmoid,
  relu,
  relu6,
  selu,
  sigmoid,
  softplus,
} from '../../ops/activation.js';
import {add, div, mul, sub} from '../../ops/arithmetic.js';
import {greater} from '../../ops/logic.js';
import {abs, exp, sqrt, square, tanh} from '../../ops/math.js';
import {logSoftmax, softmax} from '../../ops/softmax.js';
import {gelu} from '../../ops/transformer.js';
import {activationClass} from './activation.js';

export {LinearActivation} from './activation.js';

function ramp(x: Tensor, slope: number): Tensor {
  return clipByValue(add(mul(x, slope), 0.5), 0, 1);
}

export const EluActivation = activationClass('elu', (x) => elu(x));
export const SeluActivation = activationClass('selu', (x) => selu(x));
export const ReluActivation = activationClass('relu', (x) => relu(x));
export const Relu6Activation = activationClass('relu6', (x) => relu6(x));
export const SigmoidActivation = activationClass('sigmoid', (x) => sigmoid(x));
export const HardSigmoidActivation = activationClass('hardSigmoid', (x) => ramp(x, 0.2));
export const SoftplusActivation = activationClass('softplus', (x) => softplus(x));
export const SoftsignActivation = activationClass('softsign', (x) => div(x, add(abs(x), 1)));
export const TanhActivation = activationClass('tanh', (x) => tanh(x));
export const SoftmaxActivation = activationClass('softmax', (x) => softmax(x));
export const LogSoftmaxActivation = activationClass('logSoftmax', (x) => logSoftmax(x));
export const GeluActivation = activationClass('gelu', (x) => gelu(x));
export const GeluNewActivation = activationClass('gelu_new', (x) => gelu(x, true));
export const MishActivation = activationClass('mish', (x) => mul(x, tanh(softplus(x))));
export const SwishActivation = activationClass('swish', (x) => mul(x, sigmoid(x)));

// The rest are Keras's. Version 3 changed the slope of its hard sigmoid, which therefore has a name of its own.
export const HardSigmoid6Activation = activationClass('hardSigmoid6', (x) => ramp(x, 1 / 6));
export const HardSwishActivation = activationClass('hardSwish', (x) => mul(x, ramp(x, 1 / 6)));
export const CeluActivation = activationClass('celu', (x) => elu(x));
export const ExponentialActivation = activationClass('exponential', (x) => exp(x));
export const LeakyReluActivation = activationClass('leakyRelu', (x) => leakyRelu(x, 0.2));
export const LogSigmoidActivation = activationClass('logSigmoid', (x) => logSigmoid(x));
export const HardTanhActivation = activationClass('hardTanh', (x) => clipByValue(x, -1, 1));
export const TanhShrinkActivation = activationClass('tanhShrink', (x) => sub(x, tanh(x)));
export const SoftShrinkActivation = activationClass('softShrink', (x) => sub(x, clipByValue(x, -0.5, 0.5)));
export const HardShrinkActivation = activationClass('hardShrink', (x) =>
  mul(x, greater(abs(x), 0.5).cast('float32')),
);
export const SquareplusActivation = activationClass('squareplus', (x) =>
  mul(add(x, sqrt(add(square(x), 4))), 0.5),
);
export const SparseSigmoidActivation = activationClass('sparseSigmoid', (x) => ramp(x, 0.5));
