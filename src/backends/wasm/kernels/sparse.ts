import * as cpu from '../../cpu/kernels/sparse.js';
import {implementHost} from '../forms.js';

export const sparseFillEmptyRowsKernel = implementHost(cpu.sparseFillEmptyRowsKernel);

export const sparseReshapeKernel = implementHost(cpu.sparseReshapeKernel);

export const sparseSegmentMeanKernel = implementHost(cpu.sparseSegmentMeanKernel);

export const sparseSegmentSumKernel = implementHost(cpu.sparseSegmentSumKernel);
