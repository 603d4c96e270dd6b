import {fail} from '../../core/errors.js';
import {run, type Tensor} from '../../core/tensor.js';
import {Elu, LeakyRelu, Prelu, Relu, Relu6, Sigmoid} from '../../contracts/activation.js';
import {type Activation, DEFAULT_LEAKY_ALPHA} from '../../contracts/fused.js';

/** Applies one of the activations that fused ops take. 'linear' gives `x` itself. */
export function applyActivation(
  x: Tensor,
  activation: Activation,
  preluActivationWeights?: Tensor,
  leakyreluAlpha?: number,
): Tensor {
  if (activation === 'linear') return x;
  if (activation === 'leakyrelu') return run(LeakyRelu, {x}, {alpha: leakyreluAlpha ?? DEFAULT_LEAKY_ALPHA});
  if (activation === 'prelu') {
    return run(
      Prelu,
      {x, alpha: preluActivationWeights ?? fail(`the activation 'prelu' needs weights.`)},
      {},
    );
  }
  const contract = {relu: Relu, relu6: Relu6, elu: Elu, sigmoid: Sigmoid}[activation];
  return run(contract ?? fail(`'${activation}' is not a fused activation.`), {x}, {});
}
