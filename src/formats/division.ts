// C's divisions of integers. Its quotient rounds towards zero, where `div` and `mod` round down.
import type {Tensor} from '../core/tensor.js';
import {add, div, floorDiv, minimum, mod, mul, pow, sub} from '../ops/arithmetic.js';
import {scalar} from '../ops/creation.js';
import {abs, sign} from '../ops/math.js';

export function quotient(a: Tensor, b: Tensor): Tensor {
  return a.dtype === 'int32' ? floorDiv(sub(a, remainder(a, b)), b) : div(a, b);
}

export function remainder(a: Tensor, b: Tensor): Tensor {
  if (a.dtype !== 'int32') return mul(sign(a), mod(abs(a), abs(b)));
  // The least integer has no `abs`.
  const rest = mod(a, b);
  return add(rest, mul(b, minimum(mul(sign(rest), sign(a)), scalar(0, 'int32'))));
}

/** It divides twice, since 2^31 is no int32. */
export function shiftRight(x: Tensor, bits: Tensor): Tensor {
  const two = scalar(2, 'int32');
  const half = floorDiv(bits, two);
  return floorDiv(floorDiv(x, pow(two, half)), pow(two, sub(bits, half)));
}
