import {fail} from '../../core/errors.js';
import {broadcastShapes, broadcastStrides, showShape} from '../../core/shapes.js';

export type MatMulAttrs = {transposeA?: boolean; transposeB?: boolean};

/** A batch of products of a `rows` × `depth` matrix and a `depth` × `columns` one, after any transposition. */
export interface MatrixProduct {
  rows: number;
  depth: number;
  columns: number;
  batchShape: number[];
  /** For each batch axis, the elements between two matrices of `a`: zero where it is broadcast. */
  aBatchStrides: number[];
  bBatchStrides: number[];
  outShape: number[];
}

export function matrixProduct(
  a: number[],
  b: number[],
  {transposeA, transposeB}: MatMulAttrs,
): MatrixProduct {
  const shapes = (): string =>
    `${showShape(a)}${transposeA ? ' transposed' : ''} and ${showShape(b)}${transposeB ? ' transposed' : ''}`;
  if (a.length < 2 || b.length < 2) fail(`both inputs need rank 2 or more, but the shapes are ${shapes()}.`);
  const [rows, depth] = transposeA ? a.slice(-2).reverse() : a.slice(-2);
  const [otherDepth, columns] = transposeB ? b.slice(-2).reverse() : b.slice(-2);
  if (depth !== otherDepth) fail(`the inner lengths ${depth} and ${otherDepth} of ${shapes()} differ.`);
  const batchShape = broadcastShapes(a.slice(0, -2), b.slice(0, -2));
  const batchStrides = (shape: number[]): number[] =>
    broadcastStrides(shape, batchShape.length + 2).slice(0, -2);
  return {
    rows,
    depth,
    columns,
    batchShape,
    aBatchStrides: batchStrides(a),
    bBatchStrides: batchStrides(b),
    outShape: [...batchShape, rows, columns],
  };
}
