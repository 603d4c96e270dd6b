// The activation that many ops have as an option.
import {fail} from '../../core/errors.js';
import type {Tensor} from '../../core/tensor.js';
import {clipByValue, relu, relu6} from '../../ops/activation.js';
import {tanh} from '../../ops/math.js';
import type {Attributes} from './options.js';

export function activated(x: Tensor, {activation}: Pick<Attributes, 'activation'>): Tensor {
  switch (activation) {
    case 'relu':
      return relu(x);
    case 'relu6':
      return relu6(x);
    case 'relu_n1_to_1':
      return clipByValue(x, -1, 1);
    case 'tanh':
      return tanh(x);
    default:
      return activation ? fail(`the activation ${activation} is not supported.`) : x;
  }
}

/** Has a fused product apply the activation, if it is one that those know. */
export function fusing(attrs: Attributes, product: (activation?: 'relu' | 'relu6') => Tensor): Tensor {
  const {activation} = attrs;
  return activation === 'relu' || activation === 'relu6' ? product(activation) : activated(product(), attrs);
}
