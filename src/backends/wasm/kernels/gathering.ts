import {sizeOf} from '../../../core/shapes.js';
import {
  Diag,
  GatherNd,
  GatherV2,
  OneHot,
  ScatterNd,
  SparseToDense,
  TensorScatterUpdate,
} from '../../../contracts/gathering.js';
import {broadcastView, diagonalView} from '../../../contracts/geometry/copy-views.js';
import {gatherLayout, indexedRows, scatteredRows} from '../../../contracts/geometry/indexed-rows.js';
import {wholeView} from '../../../contracts/geometry/strided-view.js';
import {implement} from '../forms.js';
import type {Launcher, Operand} from '../launch.js';
import {fill} from '../loops/fill.js';
import {gather, rowNumbers} from '../loops/gather.js';
import {markRows, type Scatter, scatterSum, scatterWrite} from '../loops/scatter.js';
import {stridedCopy} from '../loops/strided-copy.js';

/** A scalar update goes to every coordinate. */
function scatterOf(launcher: Launcher, indices: Operand, updates: Operand, out: Operand): Scatter {
  const rows = scatteredRows(out.shape, indices.shape);
  const {count, inner, lengths} = rows;
  const step = updates.shape.length > 0 ? inner : 0;
  return {updates, numbers: rowNumbers(launcher, indices, rows), count, inner, step, length: sizeOf(lengths)};
}

export const gatherV2Kernel = implement(GatherV2, ({x, indices}, attrs, out, launcher) => {
  const layout = gatherLayout(x.shape, indices.shape, attrs);
  if (!launcher.shortcuts.some((shortcut) => shortcut.rows?.(launcher, x, indices, layout, out)))
    gather(launcher, x, indices, layout, out);
});

export const gatherNdKernel = implement(GatherNd, ({params, indices}, _, out, launcher) => {
  const rows = indexedRows(params.shape, indices.shape);
  const {count, inner, lengths} = rows;
  gather(
    launcher,
    params,
    rowNumbers(launcher, indices, rows),
    {batch: 1, outer: 1, length: sizeOf(lengths), inner, count},
    out,
  );
});

export const scatterNdKernel = implement(ScatterNd, ({indices, updates}, _, out, launcher) =>
  scatterSum(launcher, scatterOf(launcher, indices, updates, out), out, false),
);

export const tensorScatterUpdateKernel = implement(
  TensorScatterUpdate,
  ({tensor, indices, updates}, _, out, launcher) => {
    stridedCopy(launcher, tensor, wholeView(out.shape), out);
    scatterWrite(launcher, scatterOf(launcher, indices, updates, out), out);
  },
);

export const sparseToDenseKernel = implement(
  SparseToDense,
  ({sparseIndices, sparseValues, defaultValue}, _, out, launcher) => {
    stridedCopy(launcher, defaultValue, broadcastView([], out.shape), out);
    scatterWrite(launcher, scatterOf(launcher, sparseIndices, sparseValues, out), out);
  },
);

export const oneHotKernel = implement(OneHot, ({indices}, {onValue, offValue}, out, launcher) => {
  fill(launcher, out, Number(offValue));
  markRows(launcher, indices, Number(onValue), out);
});

export const diagKernel = implement(Diag, ({x}, _, out, launcher) => {
  fill(launcher, out, 0);
  stridedCopy(launcher, x, wholeView([sizeOf(x.shape)]), out, diagonalView(x.shape));
});
