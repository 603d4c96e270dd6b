// Brings values into TensorFlow's types of 8 and 16 bits, though they stay in tensors of 32.
import {type Tensor, tensorOf} from '../../core/tensor.js';
import {add, bitwiseAnd, div, mul, sub} from '../../ops/arithmetic.js';
import {greaterEqual, less, where} from '../../ops/logic.js';
import {abs, round, sign} from '../../ops/math.js';

/** The low bits of integers, as a type of `count` values from `lowest` up reads them. */
export function wrap(x: Tensor, count: number, lowest: number): Tensor {
  const integer = (value: number): Tensor => tensorOf(Int32Array.of(value), [], 'int32');
  return add(bitwiseAnd(add(x, integer(-lowest)), integer(count - 1)), integer(lowest));
}

/** Veltkamp's splitting, which rounds away the last bits of floats, ties to even. */
function dropBits(x: Tensor, bits: number): Tensor {
  const spread = add(mul(x, 2 ** bits), x);
  return sub(spread, sub(spread, x));
}

/** The nearest values that `HALF` or `BFLOAT16` holds. */
function roundFloat(x: Tensor, type: string): Tensor {
  const size = abs(x);
  const overflowing = (limit: number, y: Tensor): Tensor =>
    where(greaterEqual(size, limit), mul(sign(x), Infinity), y);
  if (type === 'HALF')
    return overflowing(
      65520,
      where(less(size, 2 ** -14), div(round(mul(x, 2 ** 24)), 2 ** 24), dropBits(x, 13)),
    );
  // Large values are scaled down, or the splitting itself would overflow.
  const scale = where(less(size, 1), 1, 2 ** -20);
  return overflowing(2 ** 128 - 2 ** 119, div(dropBits(mul(x, scale), 16), scale));
}

/** What a narrow type, such as `UINT8` or `HALF`, makes of values: integers wrap, and floats are rounded. */
export function narrowed(x: Tensor, type: string): Tensor {
  if (x.dtype !== 'int32') return roundFloat(x, type);
  const count = type.endsWith('8') ? 2 ** 8 : 2 ** 16;
  return wrap(x, count, type.startsWith('U') ? 0 : -count / 2);
}
