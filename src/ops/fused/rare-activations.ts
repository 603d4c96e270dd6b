import {Elu, LeakyRelu, Prelu, Sigmoid} from '../../contracts/activation.js';
import {DEFAULT_LEAKY_ALPHA, type RareActivation} from '../../contracts/fused.js';
import {fail} from '../../core/errors.js';
import {run, type Tensor} from '../../core/tensor.js';

export function rareActivation(
  x: Tensor,
  activation: RareActivation,
  preluActivationWeights?: Tensor,
  leakyreluAlpha?: number,
): Tensor {
  if (activation === 'leakyrelu') return run(LeakyRelu, {x}, {alpha: leakyreluAlpha ?? DEFAULT_LEAKY_ALPHA});
  if (activation === 'prelu') {
    return run(
      Prelu,
      {x, alpha: preluActivationWeights ?? fail(`the activation 'prelu' needs weights.`)},
      {},
    );
  }
  const contract = {elu: Elu, sigmoid: Sigmoid}[activation];
  return run(contract ?? fail(`'${activation}' is not a fused activation.`), {x}, {});
}
