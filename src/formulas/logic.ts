import * as contracts from '../contracts/logic.js';
import {abs, and, convert, equal, formula, less, lessEqual, not, or, select} from './expression.js';
import {isInfinite, isNan} from './functions/floats.js';

export const equalFormula = formula(contracts.Equal, ({a, b}) => equal(a, b));
export const notEqualFormula = formula(contracts.NotEqual, ({a, b}) => not(equal(a, b)));
export const lessFormula = formula(contracts.Less, ({a, b}) => less(a, b));
export const lessEqualFormula = formula(contracts.LessEqual, ({a, b}) => lessEqual(a, b));
export const greaterFormula = formula(contracts.Greater, ({a, b}) => less(b, a));
export const greaterEqualFormula = formula(contracts.GreaterEqual, ({a, b}) => lessEqual(b, a));
export const logicalAndFormula = formula(contracts.LogicalAnd, ({a, b}) => and(a, b));
export const logicalOrFormula = formula(contracts.LogicalOr, ({a, b}) => or(a, b));
export const logicalXorFormula = formula(contracts.LogicalXor, ({a, b}) => and(or(a, b), not(and(a, b))));
export const logicalNotFormula = formula(contracts.LogicalNot, ({x}) => not(x));
export const isNanFormula = formula(contracts.IsNan, ({x}) => isNan(x));
export const isInfFormula = formula(contracts.IsInf, ({x}) => isInfinite(x));
export const isFiniteFormula = formula(contracts.IsFinite, ({x}) => less(abs(convert(x, 'float')), Infinity));
export const selectFormula = formula(contracts.Select, ({condition, t, e}) => select(condition, t, e));
