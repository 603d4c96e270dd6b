import {fail} from '../../../core/errors.js';
import {showShape, sizeOf} from '../../../core/shapes.js';
import {type Tensor, tensorOf} from '../../../core/tensor.js';
import {valuesOf} from '../../../graph/values.js';
import {add, mul} from '../../../ops/arithmetic.js';
import {einsum} from '../../../ops/einsum.js';
import {matMul} from '../../../ops/matmul.js';
import {eager, type Executor} from '../executor.js';
import {product, takingIntegers} from '../products.js';

export const MatMul = takingIntegers(([a, b]) => product(a, b));

export const Gemm = takingIntegers(([a, b, c], {alpha = 1, beta = 1, transA, transB}) => {
  const scaled = (x: Tensor, scale: number): Tensor => (scale === 1 ? x : mul(x, scale));
  const y = scaled(matMul(a, b, Boolean(transA), Boolean(transB)), alpha);
  return (c && beta !== 0 ? add(y, scaled(c, beta)) : y).cast(a.dtype);
});

export const Einsum: Executor = (inputs, {equation}) => einsum(equation.replace(/\s/g, ''), ...inputs);

/** Gaussian elimination, with the largest pivot of each column. */
function determinant(rows: number[][]): number {
  let result = 1;
  for (let column = 0; column < rows.length && result !== 0; column++) {
    let best = column;
    for (let row = column; row < rows.length; row++)
      if (Math.abs(rows[row][column]) > Math.abs(rows[best][column])) best = row;
    const pivot = rows[best];
    rows[best] = rows[column];
    result *= best === column ? pivot[column] : -pivot[column];
    for (const row of rows.slice(column + 1)) {
      const factor = row[column] / pivot[column];
      for (let at = column; at < rows.length; at++) row[at] -= factor * pivot[at];
    }
  }
  return result;
}

export const Det = eager([0], ([x]) => {
  const [length, width] = x.shape.slice(-2);
  if (length !== width) fail(`it takes square matrices, but the input is ${showShape(x.shape)}.`);
  const [values, shape] = [valuesOf(x), x.shape.slice(0, -2)];
  const rowAt = (row: number): number[] => [...values.subarray(row * length, (row + 1) * length)];
  const each = (_: number, matrix: number): number =>
    determinant(Array.from({length}, (__, row) => rowAt(matrix * length + row)));
  return tensorOf(new Float32Array(sizeOf(shape)).map(each), shape, 'float32');
});
