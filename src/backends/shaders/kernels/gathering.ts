import {sizeOf} from '../../../core/shapes.js';
import {
  Diag,
  GatherNd,
  GatherV2,
  OneHot,
  ScatterNd,
  SparseToDense,
  TensorScatterUpdate,
} from '../../../kernels/gathering.js';
import {gatherLayout, indexedRows, scatteredRows} from '../../../kernels/geometry/indexed-rows.js';
import {UnsortedSegmentSum} from '../../../kernels/segments.js';
import {gatherV2Kernel as cpuGatherV2} from '../../cpu/kernels/gathering.js';
import {bitsOf, type Operand, perElement} from '../dispatch.js';
import {implement, implementBeside} from '../forms.js';
import {checkIndices, gatherRows, rowNumbers, scatterRows} from '../routines/rows.js';

function scatter(indices: Operand, updates: Operand, out: Operand, base?: Operand): void {
  const rows = scatteredRows(out.shape, indices.shape);
  scatterRows(rowNumbers(indices, rows), updates, rows.inner, out, base);
}

export const gatherV2Kernel = implementBeside(GatherV2, cpuGatherV2, ({x, indices}, attrs, out) => {
  const layout = gatherLayout(x.shape, indices.shape, attrs);
  checkIndices(indices, [layout.length]);
  gatherRows(x, indices, layout, out);
});

export const gatherNdKernel = implement(GatherNd, ({params, indices}, _, out) => {
  const rows = indexedRows(params.shape, indices.shape);
  gatherRows(params, rowNumbers(indices, rows), {...rows, outer: 1, length: sizeOf(rows.lengths)}, out);
});

export const scatterNdKernel = implement(ScatterNd, ({indices, updates}, _, out) =>
  scatter(indices, updates, out),
);

export const tensorScatterUpdateKernel = implement(
  TensorScatterUpdate,
  ({tensor, indices, updates}, _, out) => scatter(indices, updates, out, tensor),
);

export const sparseToDenseKernel = implement(
  SparseToDense,
  ({sparseIndices, sparseValues, defaultValue}, _, out) =>
    scatter(sparseIndices, sparseValues, out, defaultValue),
);

export const unsortedSegmentSumKernel = implement(
  UnsortedSegmentSum,
  ({x, segmentIds}, {numSegments}, out) => {
    checkIndices(segmentIds, [numSegments], -Infinity);
    scatterRows(segmentIds, x, out.block.size / numSegments, out);
  },
);

export const oneHotKernel = implement(OneHot, ({indices}, {depth, onValue, offValue, dtype}, out) => {
  const source = 'int element(int at) {\nreturn select(off, on, indicesInt(at / depth) == at % depth);\n}';
  perElement(source, {indices}, {depth, on: bitsOf(onValue, dtype), off: bitsOf(offValue, dtype)}, out, {
    dtype: 'int32',
  });
});

export const diagKernel = implement(Diag, ({x}, _, out) => {
  const source = 'int element(int at) {\nreturn select(0, xInt(at / side), at / side == at % side);\n}';
  perElement(source, {x}, {side: x.block.size}, out, {dtype: 'int32'});
});
