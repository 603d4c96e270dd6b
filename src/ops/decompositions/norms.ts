// LayerNorm and RmsNorm as other kernels.
import type {Each} from '../../core/contract.js';
import type {Tensor} from '../../core/tensor.js';
import type {NormInputs} from '../../contracts/transformer.js';
import {add, mul, sub} from '../arithmetic.js';
import {rsqrt, square} from '../math.js';
import {mean} from '../reduction.js';

export function centered(x: Tensor): Tensor {
  return sub(x, mean(x, -1, true));
}

/** One over the root of each row's mean square. */
export function inverseRoot(x: Tensor, epsilon: number): Tensor {
  return rsqrt(add(mean(square(x), -1, true), epsilon));
}

export function rmsNormInSteps(
  {x, scale, offset}: Each<NormInputs, Tensor>,
  {epsilon}: {epsilon: number},
): Tensor {
  const normalized = mul(x, inverseRoot(x, epsilon));
  const scaled = scale ? mul(normalized, scale) : normalized;
  return offset ? add(scaled, offset) : scaled;
}

export function layerNormInSteps(inputs: Each<NormInputs, Tensor>, attrs: {epsilon: number}): Tensor {
  return rmsNormInSteps({...inputs, x: centered(inputs.x)}, attrs);
}
