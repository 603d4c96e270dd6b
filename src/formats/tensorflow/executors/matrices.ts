import {number} from '../../../graph/values.js';
import {einsum} from '../../../ops/einsum.js';
import {bandPart} from '../../../ops/linalg/band-part.js';
import {matMul} from '../../../ops/matmul.js';
import {type Executor, ignoring, reading} from '../executor.js';
import {wrapping} from '../narrow-types.js';

export const MatMul = ignoring(
  ['grad_a', 'grad_b'],
  wrapping(([a, b], {transpose_a, transpose_b}) => matMul(a, b, transpose_a, transpose_b)),
);
export const BatchMatMul = ignoring(
  ['grad_x', 'grad_y'],
  wrapping(([a, b], {adj_x, adj_y}) => matMul(a, b, adj_x, adj_y)),
);
export const BatchMatMulV2: Executor = BatchMatMul;
export const BatchMatMulV3: Executor = BatchMatMul;
export const Einsum = wrapping((inputs, {equation}) => einsum(equation, ...inputs));

/** TensorFlow allows a band that is wider than the matrix. */
export const MatrixBandPart = reading([1, 2], ([x, lower, upper]) => {
  const [rows, columns] = x.shape.slice(-2);
  return bandPart(x, Math.min(number(lower), rows), Math.min(number(upper), columns));
});
