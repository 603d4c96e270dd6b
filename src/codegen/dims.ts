// Arithmetic on int32s that folds what is known while generating. Comparisons give 0 or 1.
import {i32} from './instructions.js';
import type {Dim} from './ir.js';

export function isKnown(value: Dim): value is number {
  return typeof value === 'number';
}

export function plus(...terms: Dim[]): Dim {
  let known = 0;
  let sum: Dim | undefined;
  for (let index = 0; index < terms.length; index++) {
    const term = terms[index];
    if (typeof term === 'number') known += term;
    else sum = sum ? i32.add(sum, term) : term;
  }
  return !sum ? known : known === 0 ? sum : i32.add(sum, known);
}

export function minus(a: Dim, b: Dim): Dim {
  return isKnown(b) ? plus(a, -b) : i32.sub(a, b);
}

export function times(...factors: Dim[]): Dim {
  let known = 1;
  let product: Dim | undefined;
  for (let index = 0; index < factors.length; index++) {
    const factor = factors[index];
    if (typeof factor === 'number') known *= factor;
    else product = product ? i32.mul(product, factor) : factor;
  }
  return !product || known === 0 ? known : known === 1 ? product : i32.mul(product, known);
}

/** Rounds toward zero. */
export function quotient(a: Dim, b: Dim): Dim {
  return isKnown(a) && isKnown(b) ? Math.trunc(a / b) : b === 1 ? a : i32.div(a, b);
}

/** Rounds up, for an `a` that is not negative. */
export function ceilQuotient(a: Dim, b: Dim): Dim {
  return quotient(plus(a, minus(b, 1)), b);
}

/** A number that the value is known to be a multiple of. */
function unitOf(value: Dim): number {
  return isKnown(value) ? value : value.multipleOf;
}

export function modulo(a: Dim, b: Dim): Dim {
  if (!isKnown(b)) return i32.rem(a, b);
  if (isKnown(a) || unitOf(a) % b === 0) return unitOf(a) % b;
  const rest = i32.rem(a, b);
  if (b % unitOf(a) === 0) rest.multipleOf = unitOf(a);
  return rest;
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
