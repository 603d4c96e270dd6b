import {Add, Cast} from '../core/contracts.js';
import * as contracts from '../contracts/arithmetic.js';
import {
  abs,
  add,
  and,
  bitAnd,
  bitsOf,
  bitXor,
  builtIn,
  div,
  equal,
  type Expression,
  floor,
  formula,
  less,
  max,
  min,
  mul,
  neg,
  not,
  quotient,
  remainder,
  select,
  selectRare,
  sub,
} from './expression.js';
import {isNan} from './functions/floats.js';
import {floatPower, integerPower} from './functions/power.js';
import {atan2} from './functions/trigonometry.js';

/** The least int32 over -1 is the one quotient that overflows. */
function wrappingQuotient(a: Expression, b: Expression): Expression {
  return select(equal(b, -1), neg(a), quotient(a, b));
}

/** The remainder of a division toward zero. For floats it is exact: a huge quotient is worked off 24 bits at a time. */
function truncatedRemainder(a: Expression, b: Expression): Expression {
  if (a.kind === 'int') return select(equal(b, 0), 0, sub(a, mul(wrappingQuotient(a, b), b)));
  const step = (rest: Expression, divisor: Expression): Expression =>
    select(less(abs(rest), abs(divisor)), rest, remainder(rest, divisor));
  const divisors = [b];
  while (divisors.length < 12) divisors.unshift(mul(divisors[0], 2 ** 24));
  const inSteps = divisors.reduce((rest, divisor) => step(rest, divisor), a);
  return builtIn('fmod', [a, b], selectRare(less(mul(abs(b), 2 ** 24), abs(a)), inSteps, step(a, b)));
}

/** Says whether a division toward zero, which left `rest`, rounded up. */
function roundedUp(rest: Expression, b: Expression): Expression {
  const signs = rest.kind === 'int' ? bitXor(rest, b) : bitXor(bitsOf(rest), bitsOf(b));
  return and(not(equal(rest, 0)), less(signs, 0));
}

/** `min` and `max` keep only a NaN that comes first. */
function keepingNan(b: Expression, extreme: Expression): Expression {
  return b.kind === 'int' ? extreme : select(isNan(b), b, extreme);
}

export const castFormula = formula(Cast, ({x}) => x);
export const addFormula = formula(Add, ({a, b}) => add(a, b));
export const subFormula = formula(contracts.Sub, ({a, b}) => sub(a, b));
export const multiplyFormula = formula(contracts.Multiply, ({a, b}) => mul(a, b));
export const realDivFormula = formula(contracts.RealDiv, ({a, b}) => div(a, b));
export const maximumFormula = formula(contracts.Maximum, ({a, b}) => keepingNan(b, max(a, b)));
export const minimumFormula = formula(contracts.Minimum, ({a, b}) => keepingNan(b, min(a, b)));
export const bitwiseAndFormula = formula(contracts.BitwiseAnd, ({a, b}) => bitAnd(a, b));
export const atan2Formula = formula(contracts.Atan2, ({a, b}) => atan2(a, b));

export const powFormula = formula(contracts.Pow, ({a, b}) =>
  a.kind === 'int' ? integerPower(a, b) : floatPower(a, b),
);

export const squaredDifferenceFormula = formula(contracts.SquaredDifference, ({a, b}) => {
  const difference = sub(a, b);
  return mul(difference, difference);
});

export const floorDivFormula = formula(contracts.FloorDiv, ({a, b}) =>
  a.kind === 'int'
    ? sub(wrappingQuotient(a, b), roundedUp(truncatedRemainder(a, b), b))
    : builtIn('floorDiv', [a, b], floor(div(a, b))),
);

export const modFormula = formula(contracts.Mod, ({a, b}) => {
  const rest = truncatedRemainder(a, b);
  return select(roundedUp(rest, b), add(rest, b), rest);
});
