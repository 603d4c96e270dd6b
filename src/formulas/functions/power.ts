import {
  abs,
  add,
  and,
  bitAnd,
  constant,
  div,
  equal,
  type Expression,
  floor,
  less,
  lessEqual,
  mul,
  mulAdd,
  neg,
  not,
  or,
  round,
  select,
  selectRare,
  sub,
} from '../expression.js';
import {EXP_FLOOR, reduce, scale} from './exponential.js';
import {clamp, hasSignBit, isNan, leadingBits, LN2_HIGH, LN2_LOW} from './floats.js';
import {seriesTail, split} from './logarithm.js';

/** The logarithm of a positive, finite number to about 30 bits, as 12 bits and the rest. */
function longLog(x: Expression): [Expression, Expression] {
  const {power, fraction} = split(x);
  const divisor = add(fraction, 2);
  const divisorHigh = leadingBits(divisor);
  const divisorLow = sub(fraction, sub(divisorHigh, 2));
  const s = div(fraction, divisor);
  const sHigh = leadingBits(s);
  const sLow = div(sub(sub(fraction, mul(sHigh, divisorHigh)), mul(sHigh, divisorLow)), divisor);
  const [first, second] = [mul(power, LN2_HIGH), mul(sHigh, 2)];
  const third = mulAdd(s, seriesTail(s), mulAdd(power, LN2_LOW, mul(sLow, 2)));
  const high = leadingBits(add(add(first, second), third));
  return [high, add(add(sub(first, high), second), third)];
}

/** `base ** y` for a base that is not negative. The exponent magnifies the error of the logarithm, hence `longLog`. */
function positivePower(base: Expression, y: Expression): Expression {
  const [high, low] = longLog(base);
  const yHigh = leadingBits(y);
  const product = mul(yHigh, high);
  const correction = select(less(abs(product), 170), mulAdd(y, low, mul(sub(y, yHigh), high)), 0);
  const finite = scale(reduce(clamp(product, EXP_FLOOR, 170), correction));
  const isLimit = or(equal(base, 0), or(equal(base, Infinity), equal(abs(y), Infinity)));
  const limit = select(less(mul(sub(base, 1), y), 0), 0, Infinity);
  return select(equal(base, 1), 1, select(or(isNan(base), isNan(y)), NaN, select(isLimit, limit, finite)));
}

function isWhole(x: Expression): Expression {
  return equal(floor(x), x);
}

/** C's `pow`. Exponents from 0 to 4, which are nearly all that models use, take only multiplications. */
export function floatPower(x: Expression, y: Expression): Expression {
  const isOdd = and(isWhole(y), not(isWhole(mul(y, 0.5))));
  const square = mul(x, x);
  const small = mul(select(isOdd, x, 1), select(less(y, 2), 1, mul(square, select(less(y, 4), 1, square))));

  const near = positivePower(abs(x), y);
  const magnitude = select(and(and(isWhole(x), isWhole(y)), less(0, y)), round(near), near);
  const isComplex = and(and(less(x, 0), less(-Infinity, x)), not(isWhole(y)));
  const general = select(isComplex, NaN, select(and(isOdd, hasSignBit(x)), neg(magnitude), magnitude));
  return selectRare(not(and(isWhole(y), and(lessEqual(0, y), lessEqual(y, 4)))), general, small);
}

/** By squaring, and wrapping as `mul` does. A negative exponent leaves nothing of any base but 1 and -1. */
export function integerPower(x: Expression, y: Expression): Expression {
  const overBits = (count: number): Expression => {
    let result = constant(1, 'int');
    for (let bit = 0, factor = x; bit < count; bit++, factor = mul(factor, factor)) {
      result = mul(result, select(bitAnd(y, 1 << bit), factor, 1));
    }
    return result;
  };
  const general = select(and(less(y, 0), not(equal(abs(x), 1))), 0, overBits(31));
  return selectRare(bitAnd(y, -8), general, overBits(3));
}
