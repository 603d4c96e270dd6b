import {Einsum, MatrixBandPart} from '../../../kernels/matmul.js';
import {bandPart} from '../../../ops/decompositions/band-part.js';
import {einsum} from '../../../ops/decompositions/einsum.js';
import {implementComposite} from '../forms.js';

export const einsumKernel = implementComposite(Einsum, einsum);
export const matrixBandPartKernel = implementComposite(MatrixBandPart, bandPart);
