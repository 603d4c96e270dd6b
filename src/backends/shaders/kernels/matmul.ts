import {BatchMatMul} from '../../../contracts/matmul.js';
import {implement, withEpilogue} from '../forms.js';
import {multiplyEncoded} from '../routines/encoded.js';
import {multiplyMatrices} from '../routines/products.js';

export const batchMatMulKernel = withEpilogue(
  implement(BatchMatMul, ({a, b}, attrs, out) => {
    const matrix = multiplyEncoded(a, b, attrs, out);
    if (matrix) multiplyMatrices({a, b: matrix}, matrix === b ? attrs : {...attrs, transposeB: false}, out);
  }),
);
