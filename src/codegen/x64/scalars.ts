// Instructions on i32s. Each leaves the upper half of its register zero, so that any of them can index the heap.
import type {Dim, Expr} from '../ir.js';
import {BELOW, EQUAL, LESS, NOT_EQUAL} from './encoder.js';
import {type Form, forms} from './forms.js';
import {type Listing, SCALARS, type Value, VECTORS} from './listing.js';

/** Gives the value of an operand. */
export type Lower = (operand: Dim | undefined) => Value;

const COMPARISONS: Record<string, number> = {equal: EQUAL, less: LESS, lessUnsigned: BELOW};

const CONDITIONAL_MOVES: Record<number, Form> = {
  [BELOW]: forms.cmovb,
  [BELOW ^ 1]: forms.cmovae,
  [EQUAL]: forms.cmove,
  [NOT_EQUAL]: forms.cmovne,
  [LESS]: forms.cmovl,
  [LESS ^ 1]: forms.cmovge,
};

export function scalar(listing: Listing, value: number): Value {
  return listing.add(forms.mov_constant, SCALARS, undefined, undefined, value).result as Value;
}

/** Sets the flags, and gives the condition under which an i32 is not zero. */
export function test(listing: Listing, lower: Lower, condition: Dim): number {
  const {op, a, b} = condition as Partial<Expr>;
  if (op === 'isZero') return test(listing, lower, a as Dim) ^ 1;
  const code = COMPARISONS[op as string];
  const left = lower(code ? a : op === 'any' ? {...(condition as Expr), op: 'toBits'} : condition);
  if (typeof b === 'object' && code) listing.add(forms.cmp, undefined, left, lower(b));
  else listing.add(forms.cmp_constant, undefined, undefined, left, code ? (b as number) : 0);
  return code ?? NOT_EQUAL;
}

export function select(listing: Listing, lower: Lower, condition: Dim, whenTrue: Dim, whenFalse: Dim): Value {
  const [chosen, other] = [lower(whenTrue), lower(whenFalse)];
  return listing.update(CONDITIONAL_MOVES[test(listing, lower, condition)], other, undefined, chosen);
}

/** Neither way faults, as `idiv` does on a zero divisor. */
function divide(listing: Listing, x: Value, y: Value | number): Value {
  if (typeof y === 'number' && y > 0) {
    // Granlund and Montgomery (1994): the product with this reciprocal rounds down, or is one short below zero.
    const shift = 31 + Math.ceil(Math.log2(y));
    const reciprocal = scalar(listing, Number((1n << BigInt(shift)) / BigInt(y)) + 1);
    const product = listing.update(
      forms.imul_64,
      listing.compute(forms.movsxd, undefined, x),
      undefined,
      reciprocal,
    );
    const floor = listing.update(forms.sar_64, product, undefined, undefined, shift);
    return listing.update(
      forms.add,
      floor,
      undefined,
      listing.update(forms.shr, x, undefined, undefined, 31),
    );
  }
  // Doubles hold every int32, and their quotient never rounds up to the next integer.
  const narrow = (form: Form, b: Value, a?: Value): Value => listing.compute(form, a, b, 0, VECTORS, 16);
  const [dividend, divisor] = [x, typeof y === 'number' ? scalar(listing, y) : y].map((operand) =>
    narrow(forms.vcvtdq2pd, narrow(forms.vmovd, operand)),
  );
  const quotient = listing.add(
    forms.vmovd_out,
    SCALARS,
    narrow(forms.vcvttpd2dq, narrow(forms.vdivpd, divisor, dividend)),
  );
  quotient.width = 16;
  return quotient.result as Value;
}

function combine(listing: Listing, op: string, x: Value, y: Value | number): Value {
  if (op === 'div') return divide(listing, x, y);
  if (op === 'rem') {
    const whole = arithmetic(listing, 'mul', arithmetic(listing, 'div', x, y), y);
    return combine(listing, 'sub', x, whole);
  }
  if (typeof y !== 'number')
    return listing.update(forms[op === 'mul' ? 'imul' : (op as 'add')], x, undefined, y);
  if (op === 'sub') return combine(listing, 'add', x, -y);
  if (op !== 'mul') return listing.update(forms[`${op as 'add'}_constant`], x, undefined, undefined, y);
  return y > 0 && (y & (y - 1)) === 0
    ? listing.update(forms.shl, x, undefined, undefined, 31 - Math.clz32(y))
    : listing.compute(forms.imul_constant, undefined, x, y);
}

/** One of the IR's `add`, `sub`, `mul`, `div`, `rem`, `and` and `or`. */
export function arithmetic(listing: Listing, op: string, x: Value, y: Value | number): Value {
  const operand = typeof y === 'number' ? y | 0 : y;
  return listing.pure(op, x, operand, () => combine(listing, op, x, operand));
}

export function lowerScalar(listing: Listing, lower: Lower, expr: Expr): Value {
  const {op, a, b, c} = expr;
  if (op === 'select') return select(listing, lower, c as Dim, a as Dim, b as Dim);
  if (op === 'isZero' || op in COMPARISONS) return select(listing, lower, expr, 1, 0);
  if (op === 'trailingZeros') return listing.compute(forms.tzcnt, undefined, lower(a));
  return arithmetic(listing, op, lower(a), typeof b === 'number' ? b : lower(b));
}
