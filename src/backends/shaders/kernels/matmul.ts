import {BatchMatMul, Einsum, MatrixBandPart} from '../../../kernels/matmul.js';
import {bandPart} from '../../../ops/decompositions/band-part.js';
import {einsum} from '../../../ops/decompositions/einsum.js';
import {implement, implementComposite, withEpilogue} from '../forms.js';
import {multiplyMatrices} from '../routines/products.js';

export const batchMatMulKernel = withEpilogue(implement(BatchMatMul, multiplyMatrices));
export const einsumKernel = implementComposite(Einsum, einsum);
export const matrixBandPartKernel = implementComposite(MatrixBandPart, bandPart);
