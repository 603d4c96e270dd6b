// The inner loops of products. Sums are kept as doubles, so that long ones do not drift.
import type {TypedArray} from '../../../core/dtypes.js';

/** Adds `weights[at…] · matrix` to a row of sums, where the matrix at `from` is `depth` × `columns`. */
export function addRowTimesMatrix(
  sums: Float64Array,
  to: number,
  weights: TypedArray,
  at: number,
  matrix: TypedArray,
  from: number,
  depth: number,
  columns: number,
): void {
  let row = 0;
  // Four rows at once load and store each sum a quarter as often.
  for (; row + 4 <= depth; row += 4, at += 4, from += 4 * columns) {
    const [a, b, c, d] = [weights[at], weights[at + 1], weights[at + 2], weights[at + 3]];
    for (let column = 0, next = from; column < columns; column++, next++) {
      sums[to + column] +=
        a * matrix[next] +
        b * matrix[next + columns] +
        c * matrix[next + 2 * columns] +
        d * matrix[next + 3 * columns];
    }
  }
  for (; row < depth; row++, at++, from += columns)
    addScaledRow(sums, to, weights[at], matrix, from, columns);
}

/** Adds `scale * values[from…]` to a row of sums. */
export function addScaledRow(
  sums: Float64Array,
  to: number,
  scale: number,
  values: TypedArray,
  from: number,
  length: number,
): void {
  for (let index = 0; index < length; index++) sums[to + index] += scale * values[from + index];
}

/** A run of `rows` × `columns` matrices, each transposed. */
export function transposeEach<T extends TypedArray | Float64Array>(
  values: T,
  rows: number,
  columns: number,
): T {
  const result = values.slice() as T;
  for (let start = 0, from = 0; start < values.length; start += rows * columns) {
    for (let row = 0; row < rows; row++) {
      for (let column = 0; column < columns; column++) result[start + column * rows + row] = values[from++];
    }
  }
  return result;
}
