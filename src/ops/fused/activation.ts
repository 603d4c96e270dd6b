import {run, type Tensor} from '../../core/tensor.js';
import {Relu, Relu6} from '../../contracts/activation.js';
import type {Activation} from '../../contracts/fused.js';
import {rareActivation} from './rare-activations.js';

/** Applies one of the activations that fused ops take. 'linear' gives `x` itself. */
export function applyActivation(
  x: Tensor,
  activation: Activation,
  preluActivationWeights?: Tensor,
  leakyreluAlpha?: number,
): Tensor {
  if (activation === 'linear') return x;
  if (activation === 'relu' || activation === 'relu6')
    return run(activation === 'relu' ? Relu : Relu6, {x}, {});
  return rareActivation(x, activation, preluActivationWeights, leakyreluAlpha);
}
