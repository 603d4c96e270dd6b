import {
  Equal,
  Greater,
  GreaterEqual,
  IsFinite,
  IsInf,
  IsNan,
  Less,
  LessEqual,
  LogicalAnd,
  LogicalNot,
  LogicalOr,
  LogicalXor,
  NotEqual,
  Select,
} from '../kernels/logic.js';
import {abs, and, convert, equal, formula, less, lessEqual, not, or, select} from './expression.js';
import {isInfinite, isNan} from './functions/floats.js';

export const equalFormula = formula(Equal, ({a, b}) => equal(a, b));
export const notEqualFormula = formula(NotEqual, ({a, b}) => not(equal(a, b)));
export const lessFormula = formula(Less, ({a, b}) => less(a, b));
export const lessEqualFormula = formula(LessEqual, ({a, b}) => lessEqual(a, b));
export const greaterFormula = formula(Greater, ({a, b}) => less(b, a));
export const greaterEqualFormula = formula(GreaterEqual, ({a, b}) => lessEqual(b, a));
export const logicalAndFormula = formula(LogicalAnd, ({a, b}) => and(a, b));
export const logicalOrFormula = formula(LogicalOr, ({a, b}) => or(a, b));
export const logicalXorFormula = formula(LogicalXor, ({a, b}) => and(or(a, b), not(and(a, b))));
export const logicalNotFormula = formula(LogicalNot, ({x}) => not(x));
export const isNanFormula = formula(IsNan, ({x}) => isNan(x));
export const isInfFormula = formula(IsInf, ({x}) => isInfinite(x));
export const isFiniteFormula = formula(IsFinite, ({x}) => less(abs(convert(x, 'float')), Infinity));
export const selectFormula = formula(Select, ({condition, t, e}) => select(condition, t, e));
