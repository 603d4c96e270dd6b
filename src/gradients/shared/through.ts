import {differentiate} from '../../core/differentiation.js';
import type {ForwardCall} from '../../core/gradient-registry.js';
import type {Each} from '../../core/contract.js';
import type {Tensor} from '../../core/tensor.js';
import {zerosLike} from '../../ops/filling.js';

/** The derivative by one input of a kernel that `decomposition` computes with other kernels. */
export function through<I, A>(
  decomposition: (inputs: Each<I, Tensor>, attrs: A) => Tensor,
  name: keyof I,
): (dy: Tensor, call: ForwardCall<I, A>) => Tensor {
  return (dy, {inputs, attrs}) => {
    // The clone tells this input from any other that is the same tensor.
    const x = inputs[name].clone();
    const {grads} = differentiate('gradient', () => decomposition({...inputs, [name]: x}, attrs), [x], dy);
    return grads[0] ?? zerosLike(x);
  };
}
