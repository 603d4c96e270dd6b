import type {Tensor} from '../../core/tensor.js';
import {sigmoid} from '../activation.js';
import {add, mul} from '../arithmetic.js';
import {erf, square} from '../math.js';

const TANH_SCALE = Math.sqrt(2 / Math.PI);

/** `x` times the normal distribution's cumulative probability at `x`, or times its usual approximation by tanh. */
export function gelu(x: Tensor, isApproximate = false): Tensor {
  if (!isApproximate) return mul(mul(x, 0.5), add(erf(mul(x, Math.SQRT1_2)), 1));
  // (1 + tanh(u)) / 2 is sigmoid(2u), which does not cancel below zero.
  return mul(x, sigmoid(mul(x, add(mul(square(x), 2 * TANH_SCALE * 0.044715), 2 * TANH_SCALE))));
}
