// Arithmetic on int32s that folds what is known while generating. Comparisons give 0 or 1.
import {type Dim, i32} from './instructions.js';

export function isKnown(value: Dim): value is number {
  return typeof value === 'number';
}

export function plus(...terms: Dim[]): Dim {
  return terms.reduce(
    (a, b) => (isKnown(a) && isKnown(b) ? a + b : a === 0 ? b : b === 0 ? a : i32.add(a, b)),
    0,
  );
}

export function minus(a: Dim, b: Dim): Dim {
  return isKnown(b) ? plus(a, -b) : i32.sub(a, b);
}

export function times(...factors: Dim[]): Dim {
  if (factors.includes(0)) return 0;
  return factors.reduce(
    (a, b) => (isKnown(a) && isKnown(b) ? a * b : a === 1 ? b : b === 1 ? a : i32.mul(a, b)),
    1,
  );
}

/** Rounds toward zero. */
export function quotient(a: Dim, b: Dim): Dim {
  return isKnown(a) && isKnown(b) ? Math.trunc(a / b) : b === 1 ? a : i32.div(a, b);
}

/** Rounds up, for an `a` that is not negative. */
export function ceilQuotient(a: Dim, b: Dim): Dim {
  return quotient(plus(a, minus(b, 1)), b);
}

export function modulo(a: Dim, b: Dim): Dim {
  return isKnown(a) && isKnown(b) ? a % b : b === 1 ? 0 : i32.rem(a, b);
}

export function isLess(a: Dim, b: Dim): Dim {
  return isKnown(a) && isKnown(b) ? Number(a < b) : i32.less(a, b);
}

export function isEqual(a: Dim, b: Dim): Dim {
  return isKnown(a) && isKnown(b) ? Number(a === b) : i32.equal(a, b);
}

/** `0 <= index < limit`. */
export function isWithin(index: Dim, limit: Dim): Dim {
  return isKnown(index) && isKnown(limit)
    ? Number(index >= 0 && index < limit)
    : i32.lessUnsigned(index, limit);
}

export function choose(condition: Dim, whenTrue: Dim, whenFalse: Dim): Dim {
  return isKnown(condition) ? (condition ? whenTrue : whenFalse) : i32.select(whenTrue, whenFalse, condition);
}

export function lesser(a: Dim, b: Dim): Dim {
  return choose(isLess(a, b), a, b);
}

export function greater(a: Dim, b: Dim): Dim {
  return choose(isLess(a, b), b, a);
}
