import * as contracts from '../contracts/arithmetic.js';
import type {Contract, NoAttributes} from '../core/contract.js';
import {Add, type BinaryInputs} from '../core/contracts.js';
import {asDataType, toMatchingTensors, toTensor, toTensors} from '../core/conversion.js';
import {op} from '../core/operation.js';
import {run, type Tensor} from '../core/tensor.js';
import type {Rank, TensorLike} from '../core/types.js';
import {type BinaryOp, binaryOp} from './arguments/elementwise.js';
import {ones, zeros} from './filling.js';
import {equal, where} from './logic.js';

/** A binary op that takes bools as the integers 0 and 1. */
function countingOp(name: string, contract: Contract<BinaryInputs, NoAttributes>): BinaryOp {
  return op<BinaryOp>(name, (left, right) => {
    const {a, b} = toMatchingTensors(left, right);
    const dtype = a.dtype === 'bool' ? 'int32' : a.dtype;
    return run(contract, {a: asDataType(a, dtype), b: asDataType(b, dtype)}, {});
  });
}

/**
 * `a + b`, broadcast.
 * @example
 * tf.add([[1, 2], [3, 4]], [10, 20]).arraySync(); // [[11, 22], [13, 24]]
 */
export const add = binaryOp('add', Add);

/** `a - b`, broadcast. */
export const sub = binaryOp('sub', contracts.Sub);

/**
 * `a * b`, broadcast.
 * @example
 * tf.mul([1, 2], 3).arraySync(); // [3, 6]
 */
export const mul = binaryOp('mul', contracts.Multiply);

/** `a / b`, broadcast. Two int32 tensors divide as in `floorDiv`. */
export const div = op('div', <T extends Tensor>(a: Tensor | TensorLike, b: Tensor | TensorLike): T => {
  const inputs = toMatchingTensors(a, b);
  return run(inputs.a.dtype === 'int32' ? contracts.FloorDiv : contracts.RealDiv, inputs, {});
});

/** `a / b`, broadcast, and 0 where `b` is 0. */
export const divNoNan = op(
  'divNoNan',
  <T extends Tensor>(a: Tensor | TensorLike, b: Tensor | TensorLike): T => {
    const {a: dividend, b: divisor} = toMatchingTensors(a, b);
    const isZero = equal(divisor, zeros([], divisor.dtype));
    // Dividing by 1 in place of 0 keeps NaN out of the gradient too.
    const quotient = div(dividend, where(isZero, ones([], divisor.dtype), divisor));
    return where(isZero, zeros([], quotient.dtype), quotient) as T;
  },
);

/** `a / b` rounded down, broadcast. An integer divided by 0 gives 0. */
export const floorDiv = countingOp('floorDiv', contracts.FloorDiv);

/** The remainder of `floorDiv`, which has the sign of `b`. */
export const mod = binaryOp('mod', contracts.Mod);

/** `base ** exp`, broadcast. */
export const pow = binaryOp('pow', contracts.Pow);

/** The angle of the point whose y is `a` and whose x is `b`, broadcast. */
export const atan2 = binaryOp('atan2', contracts.Atan2);

/** The greater of `a` and `b`, broadcast, or NaN if either is. */
export const maximum = countingOp('maximum', contracts.Maximum);

/** The lesser of `a` and `b`, broadcast, or NaN if either is. */
export const minimum = countingOp('minimum', contracts.Minimum);

/** `(a - b) ** 2`, broadcast. */
export const squaredDifference = binaryOp('squaredDifference', contracts.SquaredDifference);

/** The bits that two int32 tensors have in common, broadcast. */
export const bitwiseAnd = op('bitwiseAnd', <R extends Rank>(x: Tensor, y: Tensor): Tensor<R> =>
  run(contracts.BitwiseAnd, {a: toTensor(x, 'x'), b: toTensor(y, 'y')}, {}),
);

/** The sum of tensors of one shape and dtype. */
export const addN = op('addN', <T extends Tensor>(tensors: (T | TensorLike)[]): T =>
  run(contracts.AddN, toTensors(tensors, 'tensors'), {}),
);
