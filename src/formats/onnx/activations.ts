// The activations that are both ops and choices of recurrent cells.
import type {Tensor} from '../../core/tensor.js';
import {clipByValue} from '../../ops/activation.js';
import {add, div, mul} from '../../ops/arithmetic.js';
import {greater, less, where} from '../../ops/logic.js';
import {abs, expm1} from '../../ops/math.js';

export function hardSigmoid(x: Tensor, alpha: number, beta: number): Tensor {
  return clipByValue(add(mul(x, alpha), beta), 0, 1);
}

export function scaledElu(x: Tensor, alpha: number): Tensor {
  return where(less(x, 0), mul(expm1(x), alpha), x);
}

export function softsign(x: Tensor): Tensor {
  return div(x, add(abs(x), 1));
}

export function thresholded(x: Tensor, alpha: number): Tensor {
  return where(greater(x, alpha), x, 0);
}
