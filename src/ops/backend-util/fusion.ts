// What TensorFlow.js gives to the authors of fused kernels.
import {fail} from '../../core/errors.js';
import {run, type Tensor} from '../../core/tensor.js';
import type {Tensor3D, Tensor4D} from '../../core/types.js';
import {EluGrad} from '../../kernels/activation.js';
import type {Activation} from '../../kernels/fused.js';
import {mul, sub} from '../arithmetic.js';
import {greater, less, logicalAnd, where} from '../logic.js';
import {sum} from '../reduction.js';
import type {Conv2DInfo} from './convolution.js';

export type {Activation} from '../../kernels/fused.js';
export {applyActivation} from '../fused/activation.js';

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

/** The gradient before an activation whose slope follows from its output `y`. */
export function getFusedDyActivation(dy: Tensor, y: Tensor, activation: Activation): Tensor {
  if (activation == null || activation === 'linear') return dy;
  if (activation === 'relu') return where(greater(y, 0), dy, 0);
  if (activation === 'relu6') return where(logicalAnd(greater(y, 0), less(y, 6)), dy, 0);
  if (activation === 'elu') return run(EluGrad, {dy, y}, {});
  if (activation === 'sigmoid') return mul(dy, mul(y, sub(1, y)));
  return fail(`the slope of '${activation}' does not follow from its output.`);
}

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
