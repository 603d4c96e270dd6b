import type {Tensor} from '../../../core/tensor.js';
import {relu, relu6} from '../../../ops/activation.js';
import {add} from '../../../ops/arithmetic.js';
import type {Pass} from './family.js';

/** Adds the bias and applies the activation, after a convolution that has no fused form. */
export function finish(x: Tensor, {bias, activation}: Pass): Tensor {
  const sum = bias ? add(x, bias) : x;
  return activation === 'linear' ? sum : (activation === 'relu' ? relu : relu6)(sum);
}
