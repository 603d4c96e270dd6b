import {matrixProduct} from '../../../contracts/geometry/matrix-product.js';
import {BatchMatMul, Einsum, MatrixBandPart} from '../../../contracts/matmul.js';
import {bandPart} from '../../../ops/decompositions/band-part.js';
import {einsum} from '../../../ops/decompositions/einsum.js';
import {implement, implementComposite} from '../forms.js';
import {addRowTimesMatrix, transposeEach} from '../loops/products.js';
import {forEachOffset} from '../loops/strided-copy.js';

export const batchMatMulKernel = implement(BatchMatMul, ({a, b}, attrs, out) => {
  const {rows, depth, columns, batchShape, aBatchStrides, bBatchStrides} = matrixProduct(
    a.shape,
    b.shape,
    attrs,
  );
  const left = attrs.transposeA ? transposeEach(a.values, depth, rows) : a.values;
  const right = attrs.transposeB ? transposeEach(b.values, columns, depth) : b.values;
  const sums = new Float64Array(columns);
  let to = 0;
  forEachOffset(batchShape, [aBatchStrides, bBatchStrides], ([leftAt, rightAt]) => {
    for (let row = 0; row < rows; row++, to += columns, leftAt += depth) {
      if (out.dtype === 'float32') {
        addRowTimesMatrix(sums.fill(0), 0, left, leftAt, right, rightAt, depth, columns);
        out.values.set(sums, to);
        continue;
      }
      for (let inner = 0, from = rightAt; inner < depth; inner++) {
        for (let column = 0; column < columns; column++) {
          out.values[to + column] += Math.imul(left[leftAt + inner], right[from++]);
        }
      }
    }
  });
});

export const einsumKernel = implementComposite(Einsum, einsum);
export const matrixBandPartKernel = implementComposite(MatrixBandPart, bandPart);
