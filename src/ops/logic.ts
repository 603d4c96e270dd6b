import * as contracts from '../contracts/logic.js';
import type {Contract, NoAttributes} from '../core/contract.js';
import type {BinaryInputs} from '../core/contracts.js';
import {toMatchingTensors, toTensor} from '../core/conversion.js';
import {op} from '../core/operation.js';
import {run, type Tensor} from '../core/tensor.js';
import type {TensorLike} from '../core/types.js';
import {type BinaryOp, unaryOp} from './arguments/elementwise.js';
import {toComparable} from './arguments/whole-numbers.js';

function comparison(name: string, contract: Contract<BinaryInputs, NoAttributes>): BinaryOp {
  return op<BinaryOp>(name, (a, b) =>
    run(contract, toMatchingTensors(toComparable(a, 'a', b), toComparable(b, 'b', a)), {}),
  );
}

function logicalOp(name: string, contract: Contract<BinaryInputs, NoAttributes>): BinaryOp {
  return op<BinaryOp>(name, (a, b) =>
    run(contract, {a: toTensor(a, 'a', 'bool'), b: toTensor(b, 'b', 'bool')}, {}),
  );
}

/** `a === b`, broadcast. */
export const equal = comparison('equal', contracts.Equal);

/** `a !== b`, broadcast. */
export const notEqual = comparison('notEqual', contracts.NotEqual);

/** `a < b`, broadcast. Strings are ordered by their bytes. */
export const less = comparison('less', contracts.Less);

/** `a <= b`, broadcast. */
export const lessEqual = comparison('lessEqual', contracts.LessEqual);

/** `a > b`, broadcast. */
export const greater = comparison('greater', contracts.Greater);

/** `a >= b`, broadcast. */
export const greaterEqual = comparison('greaterEqual', contracts.GreaterEqual);

/** `a && b` of bool tensors, broadcast. */
export const logicalAnd = logicalOp('logicalAnd', contracts.LogicalAnd);

/** `a || b` of bool tensors, broadcast. */
export const logicalOr = logicalOp('logicalOr', contracts.LogicalOr);

/** Where exactly one of two bool tensors holds, broadcast. */
export const logicalXor = logicalOp('logicalXor', contracts.NotEqual);

/** `!x` of a bool tensor. */
export const logicalNot = unaryOp('logicalNot', contracts.LogicalNot, 'bool');

/** Which elements are NaN. */
export const isNaN = unaryOp('isNaN', contracts.IsNan);

/** Which elements are infinite. */
export const isInf = unaryOp('isInf', contracts.IsInf);

/** Which elements are neither infinite nor NaN. */
export const isFinite = unaryOp('isFinite', contracts.IsFinite);

/**
 * `a` where the condition holds and `b` elsewhere, all three broadcast.
 * @example
 * tf.where([true, false], [1, 2], [3, 4]).arraySync(); // [1, 4]
 */
export const where = op(
  'where',
  <T extends Tensor>(condition: Tensor | TensorLike, a: T | TensorLike, b: T | TensorLike): T => {
    const {a: t, b: e} = toMatchingTensors(a, b);
    return run(contracts.Select, {condition: toTensor(condition, 'condition', 'bool'), t, e}, {});
  },
);
