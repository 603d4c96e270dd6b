import * as contracts from '../../../contracts/activation.js';
import {SELU_SCALE, SELU_SCALE_ALPHA} from '../../../contracts/activation.js';
import {implement} from '../forms.js';
import {implementUnary, mapBinary, saturate} from '../loops/elementwise.js';

function leak(x: number, alpha: number): number {
  return x < 0 ? alpha * x : x;
}

function clip(x: number, low: number, high: number): number {
  return Math.min(Math.max(x, low), high);
}

export const reluKernel = implementUnary(contracts.Relu, (x) => Math.max(x, 0));

export const relu6Kernel = implementUnary(contracts.Relu6, (x) => clip(x, 0, 6));

export const eluKernel = implementUnary(contracts.Elu, (x) => (x < 0 ? Math.expm1(x) : x));

export const eluGradKernel = implement(contracts.EluGrad, ({dy, y}, _, out) =>
  mapBinary(dy, y, out, (slope, value) => (value < 0 ? slope * (value + 1) : slope)),
);

export const seluKernel = implementUnary(contracts.Selu, (x) =>
  x < 0 ? SELU_SCALE_ALPHA * Math.expm1(x) : SELU_SCALE * x,
);

export const sigmoidKernel = implementUnary(contracts.Sigmoid, (x) => 1 / (1 + Math.exp(-x)));

export const softplusKernel = implementUnary(
  contracts.Softplus,
  (x) => Math.max(x, 0) + Math.log1p(Math.exp(-Math.abs(x))),
);

export const leakyReluKernel = implementUnary(contracts.LeakyRelu, (x, {alpha}) => leak(x, alpha));

export const preluKernel = implement(contracts.Prelu, ({x, alpha}, _, out) => mapBinary(x, alpha, out, leak));

export const stepKernel = implementUnary(contracts.Step, (x, {alpha}) => (x > 0 ? 1 : x <= 0 ? alpha : NaN));

export const clipByValueKernel = implementUnary(
  contracts.ClipByValue,
  (x, {clipValueMin, clipValueMax}) => clip(x, clipValueMin, clipValueMax),
  {int32: (x, {clipValueMin, clipValueMax}) => clip(x, saturate(clipValueMin), saturate(clipValueMax))},
);
