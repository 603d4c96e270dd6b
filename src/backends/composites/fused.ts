import type {Contract, Each} from '../../core/contract.js';
import {Add} from '../../core/contracts.js';
import type {Composite} from '../../core/kernel-forms.js';
import {run, type Tensor} from '../../core/tensor.js';
import {Conv2D, DepthwiseConv2dNative} from '../../contracts/convolution.js';
import {type FusedAttrs, type FusedInputs, fusedOperandShape} from '../../contracts/fused.js';
import {BatchMatMul} from '../../contracts/matmul.js';
import {applyActivation} from '../../ops/fused/activation.js';

/** A fused kernel as its product, an Add and its activation. */
function unfused<I, A>(product: Contract<I, A>): Composite<I & FusedInputs, A & FusedAttrs, false> {
  return (inputs, attrs) => {
    const {bias, preluActivationWeights: weights, ...operands} = inputs as Each<FusedInputs, Tensor>;
    const {activation = 'linear', leakyreluAlpha, ...productAttrs} = attrs;
    const spread = (operand: Tensor): Tensor => {
      const shape = fusedOperandShape(operand, attrs);
      return shape === operand.shape ? operand : operand.reshape(shape);
    };
    const y = run(product, operands as Each<I, Tensor>, productAttrs as A);
    const biased = bias ? run(Add, {a: y, b: spread(bias)}, {}) : y;
    return applyActivation(biased, activation, weights && spread(weights), leakyreluAlpha);
  };
}

export const fusedMatMul = unfused(BatchMatMul);
export const fusedConv2D = unfused(Conv2D);
export const fusedDepthwiseConv2D = unfused(DepthwiseConv2dNative);
