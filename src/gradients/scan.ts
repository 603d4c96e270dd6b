import {gradient} from '../core/gradient-registry.js';
import type {Tensor} from '../core/tensor.js';
import {parseAxis} from '../core/shapes.js';
import {Cumprod, Cumsum} from '../contracts/scan.js';
import {add, mul} from '../ops/arithmetic.js';
import {cumprod, cumsum} from '../ops/scan.js';
import {padAlong, sliceAlong} from './indexing/axes.js';

export const cumsumGradient = gradient(Cumsum, {
  x: (dy, {attrs}) => cumsum(dy, attrs.axis, attrs.exclusive, !attrs.reverse),
});

// The gradient at i is (the product before i) × s[i], where s[i] = dy[i] + x[i + 1] × s[i + 1]. That recurrence is
// solved by doubling. Dividing the output by x would be shorter, but fails at zeros and where the product underflows.
export const cumprodGradient = gradient(Cumprod, {
  x(dy, {inputs, attrs: {axis, exclusive, reverse}}) {
    const x = inputs.x.cast('float32');
    const at = parseAxis(axis, x.rank);
    const length = x.shape[at];
    if (length === 0) return dy;
    const ahead = (values: Tensor, distance: number): Tensor =>
      reverse
        ? padAlong(sliceAlong(values, at, 0, length - distance), at, distance, 0)
        : padAlong(sliceAlong(values, at, distance, length - distance), at, 0, distance);
    let sums = exclusive ? ahead(dy, 1) : dy;
    let factors = ahead(x, 1);
    for (let distance = 1; distance < length; distance *= 2) {
      sums = add(sums, mul(factors, ahead(sums, distance)));
      factors = mul(factors, ahead(factors, distance));
    }
    return mul(cumprod(x, at, true, reverse), sums);
  },
});
