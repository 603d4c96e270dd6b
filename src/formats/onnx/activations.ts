// The activations that are both ops and choices of recurrent cells and fused products.
import type {Tensor} from '../../core/tensor.js';
import {clipByValue, leakyRelu, relu, sigmoid, softplus} from '../../ops/activation.js';
import {add, div, mul} from '../../ops/arithmetic.js';
import {greater, less, where} from '../../ops/logic.js';
import {abs, expm1, tanh} from '../../ops/math.js';
import {choose} from './arguments.js';
import type {Attributes} from './attributes.js';

export function hardSigmoid(x: Tensor, alpha: number, beta: number): Tensor {
  return clipByValue(add(mul(x, alpha), beta), 0, 1);
}

export function scaledElu(x: Tensor, alpha: number): Tensor {
  return where(less(x, 0), mul(expm1(x), alpha), x);
}

export function softsign(x: Tensor): Tensor {
  return div(x, add(abs(x), 1));
}

export function thresholded(x: Tensor, alpha: number): Tensor {
  return where(greater(x, alpha), x, 0);
}

export type Activation = (x: Tensor) => Tensor;

/** Each has the defaults of the parameters that it takes, alpha and then beta. */
const ACTIVATIONS: Record<
  string,
  [apply: (x: Tensor, alpha: number, beta: number) => Tensor, ...defaults: number[]]
> = {
  relu: [(x) => relu(x)],
  tanh: [(x) => tanh(x)],
  sigmoid: [(x) => sigmoid(x)],
  softsign: [softsign],
  softplus: [(x) => softplus(x)],
  affine: [(x, alpha, beta) => add(mul(x, alpha), beta), 1, 0],
  leakyrelu: [(x, alpha) => leakyRelu(x, alpha), 0.01],
  thresholdedrelu: [thresholded, 1],
  scaledtanh: [(x, alpha, beta) => mul(tanh(mul(x, beta)), alpha), 1, 1],
  hardsigmoid: [hardSigmoid, 0.2, 0.5],
  hardswish: [(x) => mul(x, hardSigmoid(x, 1 / 6, 0.5))],
  elu: [scaledElu, 1],
};

/** The parameters go to the activations that take any, in order. */
export function activationsOf(
  names: string[],
  {activation_alpha = [], activation_beta = []}: Pick<Attributes, 'activation_alpha' | 'activation_beta'>,
): Activation[] {
  const given = [[...activation_alpha], [...activation_beta]];
  return names.map((name) => {
    const [apply, ...defaults] = choose('activations', name.toLowerCase(), ACTIVATIONS);
    const [alpha, beta] = defaults.map((value, position) => given[position].shift() ?? value);
    return (x) => apply(x, alpha, beta);
  });
}
