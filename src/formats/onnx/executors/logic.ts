import * as logic from '../../../ops/logic.js';
import {type Executor, typed} from '../executor.js';

export const Equal = typed('bool', ([a, b]) => logic.equal(a, b));
export const Less = typed('bool', ([a, b]) => logic.less(a, b));
export const LessOrEqual = typed('bool', ([a, b]) => logic.lessEqual(a, b));
export const Greater = typed('bool', ([a, b]) => logic.greater(a, b));
export const GreaterOrEqual = typed('bool', ([a, b]) => logic.greaterEqual(a, b));
export const And: Executor = ([a, b]) => logic.logicalAnd(a, b);
export const Or: Executor = ([a, b]) => logic.logicalOr(a, b);
export const Xor: Executor = ([a, b]) => logic.logicalXor(a, b);
export const Not: Executor = ([x]) => logic.logicalNot(x);
export const IsNaN = typed('bool', ([x]) => logic.isNaN(x));

export const IsInf = typed('bool', ([x], {detect_negative = 1, detect_positive = 1}) =>
  logic.logicalOr(
    logic.equal(x, detect_negative ? -Infinity : NaN),
    logic.equal(x, detect_positive ? Infinity : NaN),
  ),
);

export const Where = typed(
  (types) => types[1],
  ([condition, a, b]) => logic.where(condition, a, b),
);
