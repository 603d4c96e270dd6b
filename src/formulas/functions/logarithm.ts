import {
  add,
  and,
  bitAnd,
  bitsOf,
  convert,
  div,
  equal,
  type Expression,
  fromBits,
  less,
  lessEqual,
  mul,
  mulAdd,
  not,
  select,
  selectRare,
  shiftRight,
  sqrt,
  sub,
} from '../expression.js';
import {LN2_HIGH, LN2_LOW, odd, polynomial} from './floats.js';

const SMALLEST_NORMAL = 1.1754943508222875e-38;
const SQRT_HALF_BITS = 0x3f3504f3;

/** A positive number as `2 ** power * (1 + fraction)`, where `1 + fraction` is within a factor of √2 of 1. */
interface Split {
  power: Expression;
  fraction: Expression;
}

function splitNormal(x: Expression): Split {
  const bits = sub(bitsOf(x), SQRT_HALF_BITS);
  return {
    power: convert(shiftRight(bits, 23), 'float'),
    fraction: sub(fromBits(add(bitAnd(bits, 0x7fffff), SQRT_HALF_BITS)), 1),
  };
}

/** Splits a positive, finite number, which may be a denormal. */
export function split(x: Expression): Split {
  const isDenormal = less(x, SMALLEST_NORMAL);
  const {power, fraction} = splitNormal(mul(x, select(isDenormal, 2 ** 23, 1)));
  return {power: sub(power, select(isDenormal, 23, 0)), fraction};
}

/** With `s = f / (2 + f)`, `log(1 + f)` is `s * (2 + seriesTail(s))`. */
export function seriesTail(s: Expression): Expression {
  const square = mul(s, s);
  return mul(square, polynomial(square, [0.6666666, 0.40000972, 0.28498766, 0.2428001]));
}

function logOfSplit({power, fraction}: Split): Expression {
  const s = div(fraction, add(fraction, 2));
  // 2s is f - sf, which leaves the rounding of s in a small term.
  const ofFraction = mulAdd(s, sub(seriesTail(s), fraction), fraction);
  return mulAdd(power, LN2_HIGH, mulAdd(power, LN2_LOW, ofFraction));
}

/** `usual` where `x` is a positive normal number, and otherwise the logarithm of `x`. */
function withEdges(x: Expression, usual: Expression): Expression {
  const ofSmall = select(equal(x, 0), -Infinity, select(less(x, 0), NaN, logOfSplit(split(x))));
  const isNormal = and(lessEqual(SMALLEST_NORMAL, x), less(x, Infinity));
  return selectRare(not(isNormal), select(less(x, SMALLEST_NORMAL), ofSmall, x), usual);
}

export function log(x: Expression): Expression {
  const value = convert(x, 'float');
  return withEdges(value, logOfSplit(splitNormal(value)));
}

export function log1p(x: Expression): Expression {
  const sum = add(convert(x, 'float'), 1);
  const {power, fraction} = splitNormal(sum);
  return withEdges(sum, logOfSplit({power, fraction: select(equal(power, 0), x, fraction)}));
}

/** `log1p(near)`, or `log(2 * a)` where `a` is so large that they agree and its square might overflow. */
function logOfRootSum(a: Expression, near: Expression): Expression {
  const isLarge = less(2 ** 26, a);
  return add(log1p(select(isLarge, a, near)), select(isLarge, Math.LN2, 0));
}

export function asinh(x: Expression): Expression {
  return odd(x, (a) => {
    const square = mul(a, a);
    return logOfRootSum(a, add(a, div(square, add(sqrt(add(square, 1)), 1))));
  });
}

export function acosh(x: Expression): Expression {
  const value = convert(x, 'float');
  const above = sub(value, 1);
  return select(less(value, 1), NaN, logOfRootSum(value, add(above, sqrt(mul(above, add(value, 1))))));
}

export function atanh(x: Expression): Expression {
  return odd(x, (a) => mul(log1p(div(add(a, a), sub(1, a))), 0.5));
}
