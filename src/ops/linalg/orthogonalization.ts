import {toTensor, toTensors} from '../../core/conversion.js';
import {fail} from '../../core/errors.js';
import {op} from '../../core/operation.js';
import {dispose, scoped} from '../../core/scopes.js';
import {showShape} from '../../core/shapes.js';
import type {Tensor} from '../../core/tensor.js';
import type {Tensor1D, Tensor2D} from '../../core/types.js';
import {requireRank} from '../../contracts/checks.js';
import {toFloats} from '../arguments/floats.js';
import {add, div, mul, sub} from '../arithmetic.js';
import {stack} from '../joining.js';
import {equal, greater, greaterEqual, where} from '../logic.js';
import {abs, sqrt, square} from '../math.js';
import {matMul} from '../matmul.js';
import {broadcastTo} from '../movement.js';
import {max, sum} from '../reduction.js';
import {eye, range} from '../sequences.js';
import {slice, unstack} from '../slicing.js';
import {bandPart} from './band-part.js';

/** Makes vectors, or the rows of a matrix, orthonormal one after another. */
export const gramSchmidt = op('gramSchmidt', (xs: Tensor1D[] | Tensor2D): Tensor1D[] | Tensor2D => {
  if (Array.isArray(xs) && xs.length === 0) fail('the list of vectors is empty.');
  const matrix = Array.isArray(xs) ? stack(toTensors(xs, 'xs')) : toTensor(xs, 'xs');
  requireRank(matrix, 2, 'xs');
  const [count, length] = matrix.shape;
  if (count > length) fail(`${count} vectors of length ${length} cannot all be orthogonal.`);
  const basis: Tensor1D[] = [];
  for (const vector of unstack(matrix)) {
    basis.push(
      scoped(() => {
        const rest = basis.reduce<Tensor>((left, unit) => sub(left, mul(sum(mul(unit, left)), unit)), vector);
        return div(rest, sqrt(sum(square(rest))));
      }),
    );
  }
  return Array.isArray(xs) ? basis : (stack(basis) as Tensor2D);
});

/** The reflection `I - v wᵀ` that zeros each matrix's column `step` below the diagonal, as the columns `[v, w]`. */
function householder(r: Tensor, step: number): [Tensor, Tensor] {
  const lead = r.shape.slice(0, -1);
  const row = range(0, lead[lead.length - 1]).reshape([-1, 1]);
  const whole = where(greaterEqual(row, step), slice(r, [...lead.map(() => 0), step], [...lead, 1]), 0);
  // Scaling keeps the squares in range. A column of zeros is replaced by the axis, whose reflection is harmless.
  const [largest, axis] = [max(abs(whole), -2, true), equal(row, step).cast('float32')];
  const isZero = equal(largest, 0);
  const column = where(isZero, axis, div(whole, where(isZero, 1, largest)));
  const length = sqrt(sum(square(column), -2, true));
  const sign = where(greater(sum(mul(column, axis), -2, true), 0), 1, -1);
  const v = add(column, mul(axis, mul(sign, length)));
  return [v, div(mul(v, 2), sum(square(v), -2, true))];
}

/**
 * Splits each matrix on the last two axes into an orthogonal `q` and an upper triangular `r`. Without `fullMatrices`,
 * a matrix that is taller than wide gives a `q` of its own shape and a square `r`.
 */
export const qr = op('qr', (x: Tensor, fullMatrices = false): [Tensor, Tensor] => {
  const input = toFloats(x, 'x');
  if (input.rank < 2) fail(`the input needs rank 2 or more, but its shape is ${showShape(input.shape)}.`);
  const [batch, [rows, columns]] = [input.shape.slice(0, -2), input.shape.slice(-2)];
  let [q, r]: Tensor[] = [broadcastTo(eye(rows), [...batch, rows, rows]), input.clone()];
  for (let step = 0; step < Math.min(rows, columns); step++) {
    const before = [q, r];
    [q, r] = scoped(() => {
      const [v, w] = householder(r, step);
      return [sub(q, matMul(matMul(q, v), w, false, true)), sub(r, mul(v, matMul(w, r, true)))];
    });
    dispose(before);
  }
  const [start, kept] = [input.shape.map(() => 0), fullMatrices ? rows : Math.min(rows, columns)];
  return [
    slice(q, start, [...batch, rows, kept]),
    slice(bandPart(r, 0, -1), start, [...batch, kept, columns]),
  ];
});
