import {
  abs,
  add,
  bitsOf,
  builtIn,
  convert,
  div,
  type Expression,
  fromBits,
  less,
  max,
  min,
  mul,
  mulAdd,
  neg,
  round,
  select,
  selectRare,
  shiftLeft,
  shiftRight,
  sub,
} from '../expression.js';
import {clamp, leadingBits, LN2_HIGH, LN2_LOW, odd, polynomial} from './floats.js';

/** Adding this to a small whole number leaves that number in the low bits, which is quicker than `toInt`. */
const LOW_BITS = 0xc00000;

/** Below this, both factors of `scale` are exactly 0, which spares the processor its slow path for underflow. */
export const EXP_FLOOR = -176;

/** `exp(x)` as `2 ** power * (1 + excess)`. */
interface Reduced {
  power: Expression;
  excess: Expression;
}

/** Reduces `x`, or `x + correction` where that is known to more bits than a float has. */
export function reduce(x: Expression, correction?: Expression): Reduced {
  const power = round(mul(correction ? add(x, correction) : x, Math.LOG2E));
  const coarse = mulAdd(power, -LN2_HIGH, x);
  const rest = mulAdd(power, -LN2_LOW, correction ? add(coarse, correction) : coarse);
  const tail = polynomial(rest, [0.49999997, 0.16666546, 0.041667435, 0.008366259, 0.0013870646]);
  return {power, excess: mulAdd(mul(rest, rest), tail, rest)};
}

/** `2 ** power`, which is 0 for -127 and infinite for 128. */
function powerOfTwo(power: Expression): Expression {
  return fromBits(shiftLeft(bitsOf(add(power, LOW_BITS + 127)), 23));
}

/** The value times `2 ** shift`. The power goes on in two halves, so that denormals and the largest floats are reached. */
export function scale({power, excess}: Reduced, shift = 0): Expression {
  const both = bitsOf(add(power, LOW_BITS + 254 + shift));
  const half = shiftRight(both, 1);
  return mul(mul(add(excess, 1), fromBits(shiftLeft(half, 23))), fromBits(shiftLeft(sub(both, half), 23)));
}

export function exp(x: Expression): Expression {
  const value = convert(x, 'float');
  return builtIn('exp', [value], scale(reduce(clamp(value, EXP_FLOOR, 89))));
}

/** `exp(x)` in fewer steps, for sigmoid and softmax: 0 below -87.7, and infinite from 88.4. */
export function quickExp(x: Expression): Expression {
  const value = convert(x, 'float');
  const {power, excess} = reduce(clamp(value, -88, 89));
  return builtIn('exp', [value], mul(add(excess, 1), powerOfTwo(power)));
}

/** `exp(x) - 1`, for `x` from -88 to 88. */
export function boundedExpm1(x: Expression): Expression {
  const {power, excess} = reduce(x);
  const factor = powerOfTwo(power);
  return mulAdd(factor, excess, sub(factor, 1));
}

export function expm1(x: Expression): Expression {
  return selectRare(less(88, x), exp(x), boundedExpm1(clamp(convert(x, 'float'), -20, 88)));
}

function halfExp(magnitude: Expression): Expression {
  return scale(reduce(min(magnitude, 90)), -1);
}

export function cosh(x: Expression): Expression {
  const half = halfExp(abs(convert(x, 'float')));
  return add(half, div(0.25, half));
}

export function sinh(x: Expression): Expression {
  return odd(x, (a) => {
    const half = halfExp(a);
    const square = mul(a, a);
    const series = mulAdd(mul(a, square), polynomial(square, [0.16666718, 0.008330223, 0.00020376634]), a);
    return select(less(a, 1), series, sub(half, div(0.25, half)));
  });
}

export function tanh(x: Expression): Expression {
  return odd(x, (a) => {
    const grown = boundedExpm1(min(add(a, a), 20));
    return div(grown, add(grown, 2));
  });
}

export function erf(x: Expression): Expression {
  return odd(x, (a) => {
    const near = polynomial(
      mul(a, a),
      [0.12837917, -0.3761263, 0.11283618, -0.026855126, 0.005190734, -0.00080307614, 7.920368e-5],
    );
    const logOfRest = polynomial(
      sub(min(a, 4), 1),
      [-1.8496056, -2.63896, -0.8432181, -0.04104715, 0.009046319, -0.0011569681],
    );
    return select(less(a, 1), mulAdd(a, near, a), sub(1, quickExp(logOfRest)));
  });
}

export function erfc(x: Expression): Expression {
  const value = convert(x, 'float');
  const a = min(abs(value), 10.5);
  const high = leadingBits(a);
  const gaussian = scale(reduce(neg(mul(high, high)), mul(sub(high, a), add(high, a))));
  const width = add(a, 2);
  const ratio = polynomial(
    div(sub(2, a), add(width, width)),
    [
      0.51079136, 0.68716073, 0.55894375, 0.1457659, -0.172054, -0.1035733, 0.098101445, 0.052730624,
      -0.07597661, -0.009761133, 0.033509918,
    ],
  );
  const tail = mul(gaussian, div(add(ratio, ratio), width));
  return select(less(value, 0), sub(2, tail), tail);
}

/** `x` times the normal distribution's cumulative probability, to about 1e-6 up to 2 and within 1e-6 beyond. */
export function gelu(x: Expression): Expression {
  const value = convert(x, 'float');
  // From here on the tail is exactly 0.
  const a = min(abs(value), 12.965);
  const logOfTail = polynomial(
    a,
    [
      -1, -1.1511284, -0.4589995, -0.053102985, 0.007868104, -0.0006881919, 1.5130938e-5, 2.2668683e-6,
      -1.2505477e-7,
    ],
  );
  const power = round(logOfTail);
  const negated = polynomial(
    sub(logOfTail, power),
    [-1, -0.693147, -0.24022242, -0.05550734, -0.009671523, -0.0013264732],
  );
  return mulAdd(mul(a, powerOfTwo(power)), negated, max(value, 0));
}
