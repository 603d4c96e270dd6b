// Images whose last axis is red, green and blue.
import type {Tensor} from '../../core/tensor.js';
import {clipByValue} from '../../ops/activation.js';
import {add, div, divNoNan, minimum, mod, mul, sub} from '../../ops/arithmetic.js';
import {concat} from '../../ops/joining.js';
import {equal, greater, where} from '../../ops/logic.js';
import {max, min, sum} from '../../ops/reduction.js';
import {split} from '../../ops/slicing.js';

export function gray(x: Tensor): Tensor {
  return sum(mul(x, [0.2989, 0.587, 0.114]), -1, true);
}

/** Hue and saturation from 0 to 1, and the value. */
export function toHsv(x: Tensor): Tensor {
  const [red, green, blue] = split(x, 3, -1);
  const value = max(x, -1, true);
  const spread = sub(value, min(x, -1, true));
  const sixths = (first: Tensor, second: Tensor, start: number): Tensor =>
    add(divNoNan(sub(first, second), spread), start);
  const hue = where(
    equal(value, red),
    sixths(green, blue, 0),
    where(equal(value, green), sixths(blue, red, 2), sixths(red, green, 4)),
  );
  return concat([mod(div(hue, 6), 1), where(greater(value, 0), divNoNan(spread, value), 0), value], -1);
}

export function fromHsv(x: Tensor): Tensor {
  const [hue, saturation, value] = split(x, 3, -1);
  const sixths = mod(add(mul(hue, 6), [5, 3, 1]), 6);
  return mul(value, sub(1, mul(saturation, clipByValue(minimum(sixths, sub(4, sixths)), 0, 1))));
}
