import {
  equal,
  greater,
  greaterEqual,
  less,
  lessEqual,
  logicalAnd,
  logicalNot,
  logicalOr,
  notEqual,
  where,
} from '../../ops/logic.js';
import type {Executor} from '../executor.js';

export const Equal: Executor = ([a, b]) => equal(a, b);
export const NotEqual: Executor = ([a, b]) => notEqual(a, b);
export const Greater: Executor = ([a, b]) => greater(a, b);
export const GreaterEqual: Executor = ([a, b]) => greaterEqual(a, b);
export const Less: Executor = ([a, b]) => less(a, b);
export const LessEqual: Executor = ([a, b]) => lessEqual(a, b);
export const LogicalAnd: Executor = ([a, b]) => logicalAnd(a, b);
export const LogicalOr: Executor = ([a, b]) => logicalOr(a, b);
export const LogicalNot: Executor = ([x]) => logicalNot(x);
export const SelectV2: Executor = ([condition, a, b]) => where(condition, a, b);

/** A vector of conditions picks whole rows here, where SelectV2 broadcasts it along the last axis. */
export const Select: Executor = ([condition, a, b]) =>
  where(
    condition.rank === 1 && a.rank > 1
      ? condition.reshape([condition.size, ...a.shape.slice(1).fill(1)])
      : condition,
    a,
    b,
  );
