import {
  abs,
  bitAnd,
  bitsOf,
  bitXor,
  builtIn,
  constant,
  convert,
  equal,
  type Expression,
  fromBits,
  less,
  max,
  min,
  mulAdd,
  not,
  type Term,
} from '../expression.js';

const SIGN_BIT = -0x80000000;

/** ln 2 in two parts. The first has nine bits, so its product with an exponent is exact. */
export const LN2_HIGH = 0.693359375;
export const LN2_LOW = -2.1219444005469057e-4;

/** `coefficients[0] + coefficients[1] * x + …`. Those in this folder are minimax fits, rounded to float32. */
export function polynomial(x: Expression, coefficients: number[]): Expression {
  return coefficients
    .map((value) => constant(value, 'float'))
    .reduceRight((sum, next) => mulAdd(sum, x, next));
}

/** NaN stays NaN. */
export function clamp(x: Term, low: Term, high: Term): Expression {
  return min(max(x, low), high);
}

export function isNan(x: Expression): Expression {
  const value = convert(x, 'float');
  return builtIn('isNan', [value], not(equal(value, value)));
}

export function isInfinite(x: Expression): Expression {
  return equal(abs(convert(x, 'float')), Infinity);
}

/** Holds for -0 too. */
export function hasSignBit(x: Expression): Expression {
  return less(bitsOf(x), 0);
}

/** `value`, negated where `sign` has its sign bit. */
export function withSignOf(value: Expression, sign: Expression): Expression {
  return fromBits(bitXor(bitsOf(value), bitAnd(bitsOf(sign), SIGN_BIT)));
}

/** The first 12 bits of a float. The product of two of these is exact. */
export function leadingBits(x: Expression): Expression {
  return fromBits(bitAnd(bitsOf(x), -0x1000));
}

/** The odd function that is `positive` of the magnitude of `x`. */
export function odd(x: Expression, positive: (magnitude: Expression) => Expression): Expression {
  const value = convert(x, 'float');
  return withSignOf(positive(abs(value)), value);
}
