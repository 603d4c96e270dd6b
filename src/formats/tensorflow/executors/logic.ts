import type {Tensor} from '../../../core/tensor.js';
import {sub} from '../../../ops/arithmetic.js';
import {scalar} from '../../../ops/creation.js';
import * as logic from '../../../ops/logic.js';
import {abs} from '../../../ops/math.js';
import type {Attributes} from '../attributes.js';
import type {Executor} from '../executor.js';

/** Says whether the operands do not broadcast, and the node takes that for their being unequal. */
function differInShape(a: Tensor, b: Tensor, {incompatible_shape_error = true}: Attributes): boolean {
  const clashes = (length: number, axis: number): boolean =>
    length !== 1 && ![1, length].includes(b.shape[axis + b.rank - a.rank] ?? 1);
  return !incompatible_shape_error && a.shape.some(clashes);
}

export const Equal: Executor = ([a, b], attrs) =>
  differInShape(a, b, attrs) ? scalar(false) : logic.equal(a, b);
export const NotEqual: Executor = ([a, b], attrs) =>
  differInShape(a, b, attrs) ? scalar(true) : logic.notEqual(a, b);
export const ApproximateEqual: Executor = ([a, b], {tolerance = 1e-5}) =>
  logic.less(abs(sub(a, b)), tolerance);
export const Greater: Executor = ([a, b]) => logic.greater(a, b);
export const GreaterEqual: Executor = ([a, b]) => logic.greaterEqual(a, b);
export const Less: Executor = ([a, b]) => logic.less(a, b);
export const LessEqual: Executor = ([a, b]) => logic.lessEqual(a, b);
export const LogicalAnd: Executor = ([a, b]) => logic.logicalAnd(a, b);
export const LogicalOr: Executor = ([a, b]) => logic.logicalOr(a, b);
export const LogicalNot: Executor = ([x]) => logic.logicalNot(x);
export const SelectV2: Executor = ([condition, a, b]) => logic.where(condition, a, b);

/** A vector of conditions picks whole rows here, where SelectV2 broadcasts it along the last axis. */
export const Select: Executor = ([condition, a, b]) =>
  logic.where(
    condition.rank === 1 && a.rank > 1
      ? condition.reshape([condition.size, ...a.shape.slice(1).fill(1)])
      : condition,
    a,
    b,
  );
