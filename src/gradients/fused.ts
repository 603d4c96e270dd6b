import type {AnyContract, Attributes} from '../core/contract.js';
import type {GradConfig, NamedGradientMap} from '../core/gradient-registry.js';
import {type KernelCall, runKernel, type Tensor} from '../core/tensor.js';
import * as contracts from '../contracts/fused.js';
import {minimum, mul} from '../ops/arithmetic.js';
import {getFusedDyActivation} from '../ops/fused/slope.js';
import {greater, where} from '../ops/logic.js';
import {conv2DGradient, depthwiseConv2dNativeGradient} from './convolution.js';
import {batchMatMulGradient} from './matmul.js';
import {unbroadcast} from './shared/unbroadcast.js';

/** Takes `dy` back through the activation once, and then to the bias and through the product's own gradient. */
function fusedGradient({name}: AnyContract, product: GradConfig): GradConfig {
  return {
    kernelName: name,
    othersAreConstant: true,
    gradFunc(flow, saved, attrs: Attributes & contracts.FusedAttrs, forward): NamedGradientMap {
      const [dy, call] = [flow as Tensor, forward as KernelCall];
      const {preluActivationWeights: weights, ...inputs} = call.inputs as Record<string, Tensor>;
      const {activation = 'linear', leakyreluAlpha = contracts.DEFAULT_LEAKY_ALPHA} = attrs;
      const toOperand = (spread: Tensor, operand: Tensor): Tensor =>
        unbroadcast(spread, contracts.fusedOperandShape(operand, attrs)).reshape(operand.shape);
      const derivatives: NamedGradientMap = {};
      let dz: Tensor;
      if (activation === 'prelu' || activation === 'leakyrelu') {
        // A slope may be zero or negative, so the output does not tell the sign of the sum.
        const z = runKernel(name, inputs, {...attrs, activation: 'linear'}) as Tensor;
        const slope =
          activation === 'prelu'
            ? weights.reshape(contracts.fusedOperandShape(weights, attrs))
            : leakyreluAlpha;
        dz = where(greater(z, 0), dy, mul(dy, slope));
        if (activation === 'prelu')
          derivatives.preluActivationWeights = () => toOperand(mul(dy, minimum(z, 0)), weights);
      } else dz = getFusedDyActivation(dy, call.outputs[0], activation);
      return {
        ...product.gradFunc(dz, saved, attrs, call),
        ...derivatives,
        bias: () => toOperand(dz, inputs.bias),
      };
    },
  };
}

export const fusedMatMulGradient = fusedGradient(contracts._FusedMatMul, batchMatMulGradient);
export const fusedConv2DGradient = fusedGradient(contracts.FusedConv2D, conv2DGradient);
export const fusedDepthwiseConv2DGradient = fusedGradient(
  contracts.FusedDepthwiseConv2D,
  depthwiseConv2dNativeGradient,
);
