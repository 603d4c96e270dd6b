// The instructions that compute. Each takes operands of its family's type, unless it says otherwise.
import {type Dim, type Expr, type Family, node, type Type} from './ir.js';

type Instruction = (a: Dim, b?: Dim, c?: Dim) => Expr;

/** Instructions that give a `type`, or else that of their first operand. */
function define<Op extends string>(
  family: Family,
  type: Type | undefined,
  ...ops: Op[]
): Record<Op, Instruction> {
  const instructions = {} as Record<Op, Instruction>;
  for (const op of ops) instructions[op] = (a, b, c) => node(family, op, type ?? (a as Expr).type, a, b, c);
  return instructions;
}

/** Comparisons give 0 or 1. Prefer the functions of `dims.ts`, which fold constants. */
export const i32 = {
  ...define('i32', 'i32', 'isZero', 'equal', 'less', 'lessUnsigned', 'add', 'sub', 'mul', 'div', 'rem'),
  // `select(whenTrue, whenFalse, condition)` computes both.
  ...define('i32', 'i32', 'and', 'or', 'select', 'trailingZeros'),
};

export const floats = {
  ...define('floats', 'mask', 'equal', 'notEqual', 'less', 'lessEqual'),
  ...define(
    'floats',
    'floats',
    'ceil',
    'floor',
    'trunc',
    'round',
    'abs',
    'neg',
    'sqrt',
    'add',
    'sub',
    'mul',
    'div',
  ),
  // `min` and `max` give the first operand when either is NaN. `mulAdd` rounds once only if the target has FMA.
  ...define('floats', 'floats', 'min', 'max', 'mulAdd', 'fromInts', 'fromDoubles'),
  // `lookUp(table, ints)` gives the lanes that the low bits name. Only machine code of 8 lanes or more has it.
  ...define('floats', 'floats', 'lookUp'),
};

export const ints = {
  ...define('ints', 'mask', 'equal', 'less', 'lessEqual'),
  ...define('ints', 'ints', 'abs', 'neg', 'add', 'sub', 'mul', 'min', 'max'),
  // `dotPairs` adds the products of a lane's two signed halves. `dotBytes(unsigned, signed, sum)` needs `hasByteDots`.
  ...define('ints', 'ints', 'dotPairs', 'dotBytes'),
  // These take an i32: a value for every lane, or a count of bits. `shiftRight` keeps the sign.
  ...define('ints', 'ints', 'splat', 'shiftLeft', 'shiftRight'),
  // These drop the fraction, saturate, and give 0 for NaN.
  ...define('ints', 'ints', 'fromFloats', 'fromDoubles'),
};

/** Conversions read and write the lower half of the narrower type's lanes. */
export const doubles = define(
  'doubles',
  'doubles',
  'trunc',
  'add',
  'sub',
  'mul',
  'div',
  'fromFloats',
  'fromInts',
);

export const masks = {
  // `toBits` sets bit `i` where lane `i` holds.
  ...define('masks', 'i32', 'any', 'toBits'),
  // It takes an i32 that is -1 for true or 0 for false.
  ...define('masks', 'mask', 'splat'),
};

/** For vectors of any one type. */
export const bits = {
  ...define('bits', undefined, 'not', 'and', 'or', 'xor'),
  // The last operand is a mask. Where it holds, these give the first operand and not the second; the value and not
  // zero; zero and not the value; all bits set and not the value.
  ...define('bits', undefined, 'select', 'keep', 'drop', 'fill'),
};

/** Floats as the ints that have their bits, or the reverse. */
export function cast(vector: Expr, type: Type): Expr {
  return vector.type === type ? vector : node('bits', 'cast', type, vector);
}

/** The family that takes this vector of floats or ints. */
export function familyOf({type}: {type: Type}): typeof floats | typeof ints {
  return type === 'floats' ? floats : ints;
}

/** `a * b + c`, of floats or ints. */
export function multiplyAdd(a: Expr, b: Expr, c: Expr): Expr {
  return a.type === 'floats' ? floats.mulAdd(a, b, c) : ints.add(ints.mul(a, b), c);
}
