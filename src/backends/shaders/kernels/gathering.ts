import {sizeOf} from '../../../core/shapes.js';
import {equal, select} from '../../../formulas/expression.js';
import * as contracts from '../../../contracts/gathering.js';
import {gatherLayout, indexedRows, scatteredRows} from '../../../contracts/geometry/indexed-rows.js';
import {UnsortedSegmentSum} from '../../../contracts/segments.js';
import {gatherV2Kernel as cpuGatherV2} from '../../cpu/kernels/gathering.js';
import {perElement} from '../dispatch.js';
import {implement, implementBeside} from '../forms.js';
import {asWords, bitsOf, type Operand} from '../operand.js';
import {checkIndices, gatherRows, rowNumbers, scatterRows} from '../routines/rows.js';

function scatter(indices: Operand, updates: Operand, out: Operand, base?: Operand): void {
  const rows = scatteredRows(out.shape, indices.shape);
  scatterRows(rowNumbers(indices, rows), updates, rows.inner, out, base);
}

export const gatherV2Kernel = implementBeside(contracts.GatherV2, cpuGatherV2, ({x, indices}, attrs, out) => {
  const layout = gatherLayout(x.shape, indices.shape, attrs);
  checkIndices(indices, [layout.length]);
  gatherRows(x, indices, layout, out);
});

export const gatherNdKernel = implement(contracts.GatherNd, ({params, indices}, _, out) => {
  const rows = indexedRows(params.shape, indices.shape);
  gatherRows(params, rowNumbers(indices, rows), {...rows, outer: 1, length: sizeOf(rows.lengths)}, out);
});

export const scatterNdKernel = implement(contracts.ScatterNd, ({indices, updates}, _, out) =>
  scatter(indices, updates, out),
);

export const tensorScatterUpdateKernel = implement(
  contracts.TensorScatterUpdate,
  ({tensor, indices, updates}, _, out) => scatter(indices, updates, out, tensor),
);

export const sparseToDenseKernel = implement(
  contracts.SparseToDense,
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

export const oneHotKernel = implement(
  contracts.OneHot,
  ({indices}, {depth, onValue, offValue, dtype}, out) => {
    const args = {indices, depth, on: bitsOf(onValue, dtype), off: bitsOf(offValue, dtype)};
    perElement(out, {name: 'one hot'}, args, (fn, at, {indices, depth, on, off}) => {
      const [row, column] = fn.coordinates(at, [depth]);
      return select(equal(indices.element(row), column), on, off);
    });
  },
);

export const diagKernel = implement(contracts.Diag, ({x}, _, out) =>
  perElement(out, {name: 'diag'}, {x: asWords(x), side: x.block.size}, (fn, at, {x, side}) => {
    const [row, column] = fn.coordinates(at, [side]);
    return select(equal(row, column), x.element(row), 0);
  }),
);
