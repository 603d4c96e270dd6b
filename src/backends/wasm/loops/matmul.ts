import {sizeOf} from '../../../core/shapes.js';
import {type MatMulAttrs, matrixProduct} from '../../../kernels/geometry/matrix-product.js';
import {collapseAxes} from '../../../kernels/geometry/strided-view.js';
import type {Operand} from '../launch.js';
import {computeWithEpilogue} from './epilogue.js';
import {runGemm} from './gemm.js';
import {pack, packedSize} from './packing.js';

/** A batch of matrix products. The left operand is read in place, transposed or not. */
export function matMul(a: Operand, b: Operand, attrs: MatMulAttrs, out: Operand): void {
  const {rows, depth, columns, batchShape, aBatchStrides, bBatchStrides} = matrixProduct(
    a.shape,
    b.shape,
    attrs,
  );
  const matrices = {
    count: sizeOf(b.shape.slice(0, -2)),
    stride: depth * columns,
    depths: [depth],
    depthStrides: [attrs.transposeB ? 1 : columns],
    columns,
    columnStride: attrs.transposeB ? depth : 1,
  };
  const packedStrides = bBatchStrides.map(
    (stride) => stride && (stride / matrices.stride) * packedSize(matrices),
  );
  // Where one matrix serves the whole batch, the batch joins the rows.
  const {shape: lines, strides} = collapseAxes(
    [...batchShape, rows],
    [
      [...aBatchStrides, attrs.transposeA ? 1 : depth],
      [...packedStrides, 0],
    ],
  );
  const [lineStrides, packedLineStrides] = strides;
  const hasRows = packedLineStrides.at(-1) === 0 || sizeOf(lines) === 1;
  const height = hasRows ? (lines.pop() as number) : 1;
  const rowStride = hasRows ? (lineStrides.pop() as number) : depth;
  computeWithEpilogue(out, true, (result) =>
    runGemm(a, pack(b, matrices), result, {
      rows: height,
      columns,
      rowStride,
      depths: [depth],
      depthStrides: [attrs.transposeA ? rows : 1],
      outRowStride: columns,
      lines,
      lineStrides,
      packedLineStrides: packedLineStrides.slice(0, lines.length),
      outLineStrides: lines.map((_, axis) => sizeOf(lines.slice(axis + 1)) * height * columns),
      outOffset: 0,
    }),
  );
}
