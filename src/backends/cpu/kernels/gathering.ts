import * as contracts from '../../../contracts/gathering.js';
import {diagonalView} from '../../../contracts/geometry/copy-views.js';
import {gatherLayout, indexedRows, scatteredRows} from '../../../contracts/geometry/indexed-rows.js';
import {wholeView} from '../../../contracts/geometry/strided-view.js';
import {implement} from '../forms.js';
import {addRow, checkedIndex, copyRow, forEachRow} from '../loops/rows.js';
import {stridedCopy} from '../loops/strided-copy.js';

export const gatherV2Kernel = implement(contracts.GatherV2, ({x, indices}, attrs, out) => {
  const {batch, outer, length, inner, count} = gatherLayout(x.shape, indices.shape, attrs);
  for (let plane = 0; plane < batch * outer; plane++) {
    const firstIndex = Math.floor(plane / outer) * count;
    for (let pick = 0; pick < count; pick++) {
      const row = checkedIndex(indices.values[firstIndex + pick], length);
      copyRow(x.values, (plane * length + row) * inner, out.values, (plane * count + pick) * inner, inner);
    }
  }
});

export const gatherNdKernel = implement(contracts.GatherNd, ({params, indices}, _, out) => {
  const rows = indexedRows(params.shape, indices.shape);
  forEachRow(indices, rows, (named, packed) => copyRow(params.values, named, out.values, packed, rows.inner));
});

export const scatterNdKernel = implement(contracts.ScatterNd, ({indices, updates}, _, out) => {
  const rows = scatteredRows(out.shape, indices.shape);
  const sums = new Float64Array(out.values.length);
  forEachRow(indices, rows, (named, packed) => addRow(updates, packed, sums, named, rows.inner));
  out.values.set(sums);
});

export const tensorScatterUpdateKernel = implement(
  contracts.TensorScatterUpdate,
  ({tensor, indices, updates}, _, out) => {
    const rows = scatteredRows(out.shape, indices.shape);
    out.values.set(tensor.values);
    forEachRow(indices, rows, (named, packed) =>
      copyRow(updates.values, packed, out.values, named, rows.inner),
    );
  },
);

export const sparseToDenseKernel = implement(
  contracts.SparseToDense,
  ({sparseIndices, sparseValues, defaultValue}, _, out) => {
    out.values.fill(defaultValue.values[0]);
    forEachRow(sparseIndices, scatteredRows(out.shape, sparseIndices.shape), (named, packed) => {
      out.values[named] = sparseValues.values[sparseValues.shape.length > 0 ? packed : 0];
    });
  },
);

export const oneHotKernel = implement(
  contracts.OneHot,
  ({indices}, {depth, onValue, offValue, dtype}, out) => {
    const [on, off] = [onValue, offValue].map((value) =>
      dtype === 'bool' ? Number(Number(value) !== 0) : value,
    );
    out.values.fill(off);
    indices.values.forEach((index, row) => {
      if (index >= 0 && index < depth) out.values[row * depth + index] = on;
    });
  },
);

export const diagKernel = implement(contracts.Diag, ({x}, _, out) =>
  stridedCopy(x, wholeView([x.values.length]), out, diagonalView(x.shape)),
);
