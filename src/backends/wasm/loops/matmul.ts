import {sizeOf} from '../../../core/shapes.js';
import {type MatMulAttrs, matrixProduct} from '../../../contracts/geometry/matrix-product.js';
import {collapseAxes} from '../../../contracts/geometry/strided-view.js';
import type {Launcher, Operand} from '../launch.js';
import {computeWithEpilogue} from './epilogue.js';
import {runGemm} from './gemm.js';

/** A batch of matrix products. The left operand is read in place, transposed or not. */
export function matMul(launcher: Launcher, a: Operand, b: Operand, attrs: MatMulAttrs, out: Operand): void {
  const {rows, depth, columns, batchShape, aBatchStrides, bBatchStrides} = matrixProduct(
    a.shape,
    b.shape,
    attrs,
  );
  const matrices = {
    source: b,
    count: sizeOf(b.shape.slice(0, -2)),
    stride: depth * columns,
    depths: [depth],
    depthStrides: [attrs.transposeB ? 1 : columns],
    columns,
    columnStride: attrs.transposeB ? depth : 1,
  };
  const matrixStrides = bBatchStrides.map((stride) => stride && stride / matrices.stride);
  // Where one matrix serves the whole batch, the batch joins the rows.
  const {shape: lines, strides} = collapseAxes(
    [...batchShape, rows],
    [
      [...aBatchStrides, attrs.transposeA ? 1 : depth],
      [...matrixStrides, 0],
    ],
  );
  const [lineStrides, matrixLineStrides] = strides;
  const hasRows = matrixLineStrides.at(-1) === 0 || sizeOf(lines) === 1;
  const height = hasRows ? (lines.pop() as number) : 1;
  const rowStride = hasRows ? (lineStrides.pop() as number) : depth;
  computeWithEpilogue(launcher, out, true, (result) =>
    runGemm(launcher, a, matrices, result, {
      rows: height,
      columns,
      rowStride,
      depths: [depth],
      depthStrides: [attrs.transposeA ? rows : 1],
      outRowStride: columns,
      lines,
      lineStrides,
      matrixLineStrides: matrixLineStrides.slice(0, lines.length),
      outLineStrides: lines.map((_, axis) => sizeOf(lines.slice(axis + 1)) * height * columns),
      outOffset: 0,
    }),
  );
}
