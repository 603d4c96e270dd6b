import {BatchMatMul} from '../../../contracts/matmul.js';
import {implement, withEpilogue} from '../forms.js';
import {multiplyMatrices} from '../routines/products.js';

export const batchMatMulKernel = withEpilogue(implement(BatchMatMul, multiplyMatrices));
