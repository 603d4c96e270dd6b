import {requireRank} from '../contracts/checks.js';
import {BatchMatMul} from '../contracts/matmul.js';
import {asDataType, toMatchingTensors, toTensor} from '../core/conversion.js';
import {sumOutType} from '../core/dtypes.js';
import {fail} from '../core/errors.js';
import {op} from '../core/operation.js';
import {showShape} from '../core/shapes.js';
import {run, type Tensor} from '../core/tensor.js';
import type {Tensor1D, Tensor2D, TensorLike} from '../core/types.js';

/**
 * The product of the matrices on the last two axes. The axes before them broadcast.
 * @example
 * tf.matMul([[1, 2]], [[3], [4]]).arraySync(); // [[11]]
 */
export const matMul = op(
  'matMul',
  <T extends Tensor>(
    a: Tensor | TensorLike,
    b: Tensor | TensorLike,
    transposeA = false,
    transposeB = false,
  ): T => {
    const inputs = toMatchingTensors(a, b);
    const dtype = sumOutType(inputs.a.dtype);
    return run(
      BatchMatMul,
      {a: asDataType(inputs.a, dtype), b: asDataType(inputs.b, dtype)},
      {transposeA, transposeB},
    );
  },
);

/** The product of two vectors or matrices, over the last axis of the first and the first axis of the second. */
export const dot = op('dot', (t1: Tensor | TensorLike, t2: Tensor | TensorLike): Tensor => {
  const [a, b] = [toTensor(t1, 't1'), toTensor(t2, 't2')];
  if (![a, b].every(({rank}) => rank === 1 || rank === 2)) {
    fail(
      `the inputs must have rank 1 or 2, but their shapes are ${showShape(a.shape)} and ${showShape(b.shape)}.`,
    );
  }
  const product = matMul(
    a.rank === 1 ? a.reshape([1, a.size]) : a,
    b.rank === 1 ? b.reshape([b.size, 1]) : b,
  );
  return product.reshape([...a.shape.slice(0, -1), ...b.shape.slice(1)]);
});

/** The matrix of the products of each element of `v1` with each of `v2`. */
export const outerProduct = op(
  'outerProduct',
  (v1: Tensor1D | TensorLike, v2: Tensor1D | TensorLike): Tensor2D => {
    const [a, b] = [toTensor(v1, 'v1'), toTensor(v2, 'v2')];
    requireRank(a, 1, 'v1');
    requireRank(b, 1, 'v2');
    return matMul(a.reshape([a.size, 1]), b.reshape([1, b.size]));
  },
);
