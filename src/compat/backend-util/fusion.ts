// What TensorFlow.js gives to the authors of fused kernels.
import type {Tensor} from '../../core/tensor.js';
import type {Tensor3D, Tensor4D} from '../../core/types.js';
import type {Activation} from '../../contracts/fused.js';
import {sum} from '../../ops/reduction.js';
import type {Conv2DInfo} from './convolution.js';

export type {Activation} from '../../contracts/fused.js';
export {applyActivation} from '../../ops/fused/activation.js';
export {getFusedDyActivation} from '../../ops/fused/slope.js';

type Ending = {
  bias?: Tensor;
  activation?: Activation;
  preluActivationWeights?: Tensor;
  leakyreluAlpha?: number;
};

export type FusedConv2DConfig = Ending & {input: Tensor4D; filter: Tensor4D; convInfo: Conv2DInfo};
export type FusedBatchMatMulConfig = Ending & {
  a: Tensor3D;
  b: Tensor3D;
  transposeA: boolean;
  transposeB: boolean;
};

/** The gradient of a bias that was broadcast to the shape of `dyActivation`. */
export function getFusedBiasGradient(bias: Tensor, dyActivation: Tensor): Tensor {
  const lead = dyActivation.rank - bias.rank;
  const axes = [...dyActivation.shape.keys()].filter((axis) => (bias.shape[axis - lead] ?? 1) === 1);
  return sum(dyActivation, axes).reshape(bias.shape);
}

/** Says whether a kernel with no gradient of its own may stand in for a product and its activation. */
export function shouldFuse(gradientDepth: number, activation: Activation): boolean {
  return gradientDepth <= 0 || activation === 'linear';
}
