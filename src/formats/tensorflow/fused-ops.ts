import {fail} from '../../core/errors.js';
import type {Tensor} from '../../core/tensor.js';
import type {Attributes} from './attributes.js';

export interface Epilogue {
  bias?: Tensor;
  activation?: 'linear' | 'relu' | 'relu6' | 'elu' | 'prelu' | 'leakyrelu' | 'sigmoid';
  preluActivationWeights?: Tensor;
  leakyreluAlpha: number;
}

/** What a fused op does after its product, from `fused_ops` and the inputs that follow the two operands. */
export function epilogueOf(extras: Tensor[], {fused_ops = [], leakyrelu_alpha = 0.2}: Attributes): Epilogue {
  const parts = /^(biasadd|noop)?,?(|linear|relu6?|elu|prelu|leakyrelu|sigmoid)$/.exec(
    `${fused_ops}`.toLowerCase(),
  );
  if (!parts) fail(`the ops ${fused_ops.join(', ')} cannot be fused.`);
  const [hasBias, activation] = [parts[1] === 'biasadd', (parts[2] || 'linear') as Epilogue['activation']];
  const needed = Number(hasBias) + Number(activation === 'prelu');
  if (extras.length < needed)
    fail(`${fused_ops.join(' and ')} need ${needed} more inputs, but got ${extras.length}.`);
  return {
    bias: hasBias ? extras[0] : undefined,
    activation,
    preluActivationWeights: activation === 'prelu' ? extras[needed - 1] : undefined,
    leakyreluAlpha: leakyrelu_alpha,
  };
}
