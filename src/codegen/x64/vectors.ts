// Instructions on vectors and masks.
import type {Expr} from '../ir.js';
import {type Form, forms} from './forms.js';
import {type Instruction, type Listing, MASKS, SCALARS, type Value, VECTORS} from './listing.js';
import {arithmetic, type Lower, select} from './scalars.js';

/** Those that are one instruction, on the same operands in the same order. */
const PLAIN: Record<string, Record<string, Form>> = {
  floats: {
    add: forms.vaddps,
    sub: forms.vsubps,
    mul: forms.vmulps,
    div: forms.vdivps,
    sqrt: forms.vsqrtps,
    fromInts: forms.vcvtdq2ps,
    fromDoubles: forms.vcvtpd2ps,
  },
  ints: {
    add: forms.vpaddd,
    sub: forms.vpsubd,
    mul: forms.vpmulld,
    dotPairs: forms.vpmaddwd,
    min: forms.vpminsd,
    max: forms.vpmaxsd,
    abs: forms.vpabsd,
  },
  doubles: {
    add: forms.vaddpd,
    sub: forms.vsubpd,
    mul: forms.vmulpd,
    div: forms.vdivpd,
    fromFloats: forms.vcvtps2pd,
    fromInts: forms.vcvtdq2pd,
  },
};

/** The immediates that round, with no exception raised, and those that compare. */
const ROUNDINGS: Record<string, number> = {round: 8, floor: 9, ceil: 10, trunc: 11};
const PREDICATES: Record<string, number> = {equal: 0, less: 1, lessEqual: 2, notEqual: 4};

const SIGN = 1 << 31;
/** The bits of the float 2 ** 31, and of the double that is one less. */
const FLOAT_LIMIT = 0x4f000000;
const DOUBLE_LIMIT = [0xffc00000 | 0, 0x41dfffff];

function compare(listing: Listing, form: Form, a: Value, b: Value, predicate = 0): Value {
  return listing.compute(form, a, b, predicate, listing.hasMasks ? MASKS : VECTORS);
}

function logic(listing: Listing, op: 'and' | 'or' | 'xor', a: Value, b: Value): Value {
  return a.file === MASKS
    ? listing.compute(forms[`k${op}w`], a, b, 0, MASKS, 32)
    : listing.compute(forms[`v${op}ps`], a, b);
}

function not(listing: Listing, value: Value): Value {
  return logic(
    listing,
    'xor',
    value,
    value.file === MASKS ? listing.constantMask(2 ** listing.lanes - 1) : listing.constant(-1),
  );
}

function masked(instruction: Instruction, mask: Value): Value {
  instruction.mask = mask;
  return instruction.result as Value;
}

function blend(listing: Listing, whenTrue: Value, whenFalse: Value, mask: Value): Value {
  return masked(
    listing.add(listing.hasMasks ? forms.vblendmps : forms.vblendvps, VECTORS, whenFalse, whenTrue),
    mask,
  );
}

function keep(listing: Listing, value: Value, mask: Value): Value {
  return listing.hasMasks
    ? masked(listing.add(forms.vmovups, VECTORS, undefined, value), mask)
    : logic(listing, 'and', mask, value);
}

function splat(listing: Listing, value: Value): Value {
  return listing.pure('splat', value, 0, () =>
    listing.compute(
      forms.vbroadcastss,
      undefined,
      listing.compute(forms.vmovd, undefined, value, 0, VECTORS, 16),
    ),
  );
}

/** The mask of the first `count` lanes. */
export function firstLanes(listing: Listing, count: Value): Value {
  const numbers = listing.constant(Array.from({length: listing.lanes}, (_, lane) => lane));
  return listing.pure('first', count, 0, () =>
    compare(listing, forms.vpcmpgtd, splat(listing, count), numbers),
  );
}

function multiplyAdd(listing: Listing, a: Value, b: Value, c: Value): Value {
  // A constant is best last, where it can be read from memory.
  const [factor, other] = a.words ? [b, a] : [a, b];
  return c.words && !factor.words
    ? listing.update(forms.vfmadd213ps, factor, other, c)
    : listing.update(forms.vfmadd231ps, c, factor, other);
}

/** x64 gives the least int32 for all that is out of range, and for NaN. */
function intsFromFloats(listing: Listing, x: Value): Value {
  const whole = keep(
    listing,
    listing.compute(forms.vcvttps2dq, undefined, x),
    compare(listing, forms.vcmpps, x, x),
  );
  const isLarge = compare(listing, forms.vcmpps, listing.constant(FLOAT_LIMIT), x, PREDICATES.lessEqual);
  return blend(listing, listing.constant(~SIGN), whole, isLarge);
}

function intsFromDoubles(listing: Listing, x: Value): Value {
  // Both of these give their second operand for NaN.
  const [above, below] = [forms.vmaxpd, forms.vminpd].map((form) =>
    listing.compute(form, x, listing.constant(0)),
  );
  const limit = listing.constant(Array.from({length: listing.lanes}, (_, lane) => DOUBLE_LIMIT[lane % 2]));
  const clamped = listing.compute(forms.vminpd, listing.compute(forms.vaddpd, above, below), limit);
  return listing.compute(forms.vcvttpd2dq, undefined, clamped);
}

function lowerFloats(listing: Listing, lower: Lower, {op, a, b, c}: Expr): Value {
  const x = lower(a);
  if (op === 'mulAdd') return multiplyAdd(listing, x, lower(b), lower(c));
  if (op === 'lookUp') return listing.compute(forms.vpermps, lower(b), x);
  if (op === 'abs') return logic(listing, 'and', x, listing.constant(~SIGN));
  if (op === 'neg') return logic(listing, 'xor', x, listing.constant(SIGN));
  if (op in ROUNDINGS) return listing.compute(forms.vrndscaleps, undefined, x, ROUNDINGS[op]);
  if (op in PREDICATES) return compare(listing, forms.vcmpps, x, lower(b), PREDICATES[op]);
  // x64 gives the second operand when either is NaN.
  return listing.compute(op === 'min' ? forms.vminps : forms.vmaxps, lower(b), x);
}

function lowerInts(listing: Listing, lower: Lower, {op, a, b, c, lanes}: Expr): Value {
  if (lanes) return listing.constant(lanes.every((word) => word === lanes[0]) ? lanes[0] : lanes);
  if (op === 'splat') return typeof a === 'number' ? listing.constant(a) : splat(listing, lower(a));
  const x = lower(a);
  if (op === 'dotBytes') return listing.update(forms.vpdpbusd, lower(c), x, lower(b));
  if (op === 'neg') return listing.compute(forms.vpsubd, listing.constant(0), x);
  if (op === 'fromFloats') return intsFromFloats(listing, x);
  if (op === 'fromDoubles') return intsFromDoubles(listing, x);
  if (op === 'equal') return compare(listing, forms.vpcmpeqd, x, lower(b));
  if (op === 'less') return compare(listing, forms.vpcmpgtd, lower(b), x);
  if (op === 'lessEqual') return not(listing, compare(listing, forms.vpcmpgtd, x, lower(b)));
  return listing.compute(op === 'shiftLeft' ? forms.vpslld : forms.vpsrad, undefined, x, (b as number) & 31);
}

function lowerMasks(listing: Listing, lower: Lower, expr: Expr): Value {
  if (expr.op === 'any') return select(listing, lower, expr, 1, 0);
  const x = lower(expr.a);
  if (!listing.hasMasks)
    return expr.op === 'splat'
      ? splat(listing, x)
      : listing.compute(forms.vmovmskps, undefined, x, 0, SCALARS);
  return expr.op === 'splat'
    ? listing.compute(
        forms.kmovw_in,
        undefined,
        arithmetic(listing, 'and', x, 2 ** listing.lanes - 1),
        0,
        MASKS,
        16,
      )
    : listing.compute(forms.kmovw_out, undefined, x, 0, SCALARS, 16);
}

function lowerBits(listing: Listing, lower: Lower, {op, a, b, c}: Expr): Value {
  const x = lower(a);
  if (op === 'cast') return x;
  if (op === 'not') return not(listing, x);
  const y = lower(b);
  if (op === 'select') return blend(listing, x, y, lower(c));
  if (op === 'keep') return keep(listing, x, y);
  if (op !== 'drop' && op !== 'fill') return logic(listing, op as 'and', x, y);
  if (listing.hasMasks) return blend(listing, listing.constant(op === 'fill' ? -1 : 0), x, y);
  return listing.compute(op === 'fill' ? forms.vorps : forms.vandnps, y, x);
}

export function lowerVector(listing: Listing, lower: Lower, expr: Expr): Value {
  const {family, op, a, b} = expr;
  const form = PLAIN[family]?.[op];
  if (form)
    return b === undefined
      ? listing.compute(form, undefined, lower(a))
      : listing.compute(form, lower(a), lower(b));
  if (family === 'doubles') return listing.compute(forms.vrndscalepd, undefined, lower(a), ROUNDINGS.trunc);
  if (family === 'floats') return lowerFloats(listing, lower, expr);
  return (family === 'ints' ? lowerInts : family === 'bits' ? lowerBits : lowerMasks)(listing, lower, expr);
}
