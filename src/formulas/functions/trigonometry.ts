import {
  abs,
  add,
  bitAnd,
  bitsOf,
  constant,
  convert,
  div,
  equal,
  type Expression,
  fromBits,
  less,
  mul,
  mulAdd,
  neg,
  round,
  select,
  selectRare,
  shiftLeft,
  shiftRight,
  sqrt,
  sub,
} from '../expression.js';
import {hasSignBit, leadingBits, odd, polynomial, withSignOf} from './floats.js';

/** π / 2 in parts so short that their products with a count of quarter turns are exact, up to `SHORT_RANGE`. */
const QUARTER_TURN = [1.5703125, 0.00048351287841796875, 3.1385570764541626e-7, 6.07710062827671e-11];
const SHORT_RANGE = 20000;

/** The hexadecimal digits of 1 / 2π. */
const TURNS_PER_RADIAN = '28be60db9391054a7f09d5f47d4d377036d8a5664f10e';

/** An angle as `quarters * π / 2 + rest`. Only the last two bits of `quarters` count. */
interface Reduced {
  quarters: Expression;
  rest: Expression;
  /** What rounding took from `rest`, where it is known. */
  lost?: Expression;
}

function reduceShort(x: Expression): Reduced {
  const count = round(mul(x, 2 / Math.PI));
  return {
    quarters: bitsOf(add(count, 0xc00000)),
    rest: QUARTER_TURN.reduce((rest, part) => mulAdd(count, -part, rest), x),
  };
}

/** Sums exact products of 12 bits of the angle and 12 bits of 1 / 2π, dropping whole turns, in units of 2 ** -30 turns. */
function reduceLong(x: Expression): Reduced {
  const high = leadingBits(x);
  const halves = [high, sub(x, high)].map((half) => mul(half, 2 ** -64));
  let [units, fractions] = [constant(0, 'int'), constant(0, 'float')];
  for (let digit = 3; digit <= TURNS_PER_RADIAN.length; digit += 3) {
    const factor = parseInt(TURNS_PER_RADIAN.slice(digit - 3, digit), 16) * 2 ** (64 - 4 * digit);
    for (const half of halves) {
      const turns = mul(half, factor);
      const part = mul(sub(turns, round(turns)), 2 ** 30);
      const whole = round(part);
      units = add(units, convert(whole, 'int'));
      fractions = add(fractions, sub(part, whole));
    }
  }
  const quarters = shiftRight(add(units, 2 ** 27), 28);
  const left = convert(sub(units, shiftLeft(quarters, 28)), 'float');
  // Near a zero or a pole few units are left, whose product with a short π is exact.
  const shortPi = 2 * QUARTER_TURN[0];
  const head = mul(left, shortPi * 2 ** -29);
  const tail = mul(mulAdd(left, Math.PI - shortPi, mul(fractions, Math.PI)), 2 ** -29);
  const rest = add(head, tail);
  return {quarters, rest, lost: add(sub(head, rest), tail)};
}

/** A function of an angle, from the sine and cosine of what is left after whole quarter turns. */
function periodic(
  x: Expression,
  finish: (quarters: Expression, sine: Expression, cosine: Expression, lost?: Expression) => Expression,
): Expression {
  const angle = convert(x, 'float');
  const evaluate = ({quarters, rest, lost}: Reduced): Expression => {
    const square = mul(rest, rest);
    const sine = mulAdd(
      mul(rest, square),
      polynomial(square, [-0.16666655, 0.008332188, -0.00019517995]),
      rest,
    );
    return finish(
      quarters,
      sine,
      polynomial(square, [1, -0.5, 0.041666646, -0.0013887301, 2.4430661e-5]),
      lost,
    );
  };
  return selectRare(less(SHORT_RANGE, abs(angle)), evaluate(reduceLong(angle)), evaluate(reduceShort(angle)));
}

function sineAfter(quarters: Expression, sine: Expression, cosine: Expression): Expression {
  return withSignOf(select(bitAnd(quarters, 1), cosine, sine), fromBits(shiftLeft(quarters, 30)));
}

export function sin(x: Expression): Expression {
  return periodic(x, sineAfter);
}

export function cos(x: Expression): Expression {
  return periodic(x, (quarters, sine, cosine) => sineAfter(add(quarters, 1), sine, cosine));
}

/** `a / (b + small)`, rounded once: a short quotient leaves an exact remainder, which corrects it. */
function fineQuotient(a: Expression, b: Expression, small: Expression): Expression {
  const [short, head] = [leadingBits(div(a, b)), leadingBits(b)];
  const remainder = sub(sub(a, mul(short, head)), mul(short, add(sub(b, head), small)));
  return add(short, div(remainder, b));
}

export function tan(x: Expression): Expression {
  return periodic(x, (quarters, sine, cosine, lost) => {
    const isOdd = convert(bitAnd(quarters, 1), 'mask');
    if (lost) return select(isOdd, fineQuotient(neg(cosine), sine, lost), div(sine, cosine));
    return div(select(isOdd, neg(cosine), sine), select(isOdd, sine, cosine));
  });
}

/** The angle of a point in the first quadrant. */
function firstQuadrantAngle(y: Expression, x: Expression): Expression {
  const isSteep = less(x, y);
  const ratio = div(select(isSteep, x, y), select(isSteep, y, x));
  const slope = select(equal(x, y), select(equal(y, 0), 0, 1), ratio);
  const square = mul(slope, slope);
  const tail = polynomial(
    square,
    [-0.33333167, 0.19994147, -0.14214285, 0.10679223, -0.07581154, 0.04356009, -0.016585084, 0.002975537],
  );
  const angle = mulAdd(mul(slope, square), tail, slope);
  return select(isSteep, sub(Math.PI / 2, angle), angle);
}

export function atan(x: Expression): Expression {
  return odd(x, (a) => firstQuadrantAngle(a, constant(1, 'float')));
}

export function atan2(y: Expression, x: Expression): Expression {
  return odd(y, (height) => {
    const angle = firstQuadrantAngle(height, abs(convert(x, 'float')));
    return select(hasSignBit(x), sub(Math.PI, angle), angle);
  });
}

/** `asin(a)` for `a` up to a half, and beyond that half of `acos(a)`, where the series would be slow. */
function foldedArcsine(a: Expression): [isFolded: Expression, angle: Expression] {
  const isFolded = less(0.5, a);
  const square = select(isFolded, mulAdd(a, -0.5, 0.5), mul(a, a));
  const sine = select(isFolded, sqrt(square), a);
  const tail = polynomial(square, [0.16666754, 0.07495252, 0.04547604, 0.024152093, 0.042211797]);
  return [isFolded, mulAdd(mul(sine, square), tail, sine)];
}

export function asin(x: Expression): Expression {
  return odd(x, (a) => {
    const [isFolded, angle] = foldedArcsine(a);
    return select(isFolded, mulAdd(angle, -2, Math.PI / 2), angle);
  });
}

export function acos(x: Expression): Expression {
  const [isFolded, angle] = foldedArcsine(abs(convert(x, 'float')));
  const signed = withSignOf(angle, x);
  return select(isFolded, mulAdd(signed, 2, select(less(x, 0), Math.PI, 0)), sub(Math.PI / 2, signed));
}
