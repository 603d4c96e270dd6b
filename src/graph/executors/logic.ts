import type {Tensor} from '../../core/tensor.js';
import {scalar} from '../../ops/creation.js';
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
import type {Attributes} from '../attributes.js';
import type {Executor} from '../executor.js';

/** Says whether the operands do not broadcast, and the node takes that for their being unequal. */
function differInShape(a: Tensor, b: Tensor, {incompatible_shape_error = true}: Attributes): boolean {
  const clashes = (length: number, axis: number): boolean =>
    length !== 1 && ![1, length].includes(b.shape[axis + b.rank - a.rank] ?? 1);
  return !incompatible_shape_error && a.shape.some(clashes);
}

export const Equal: Executor = ([a, b], attrs) => (differInShape(a, b, attrs) ? scalar(false) : equal(a, b));
export const NotEqual: Executor = ([a, b], attrs) =>
  differInShape(a, b, attrs) ? scalar(true) : notEqual(a, b);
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
