import * as cpu from '../../cpu/kernels/all.js';
import {borrow} from '../forms.js';

// These share a buffer.
export const reshapeKernel = borrow(cpu.reshapeKernel);
export const expandDimsKernel = borrow(cpu.expandDimsKernel);

// These call this backend's other kernels.
export const fusedMatMulKernel = borrow(cpu.fusedMatMulKernel);
export const fusedConv2DKernel = borrow(cpu.fusedConv2DKernel);
export const fusedDepthwiseConv2DKernel = borrow(cpu.fusedDepthwiseConv2DKernel);
export const einsumKernel = borrow(cpu.einsumKernel);
export const matrixBandPartKernel = borrow(cpu.matrixBandPartKernel);
export const spaceToBatchNDKernel = borrow(cpu.spaceToBatchNDKernel);
export const batchToSpaceNDKernel = borrow(cpu.batchToSpaceNDKernel);
export const fusedBatchNormKernel = borrow(cpu.fusedBatchNormKernel);
export const poolKernel = borrow(cpu.poolKernel);
export const flipLeftRightKernel = borrow(cpu.flipLeftRightKernel);

// These download their inputs and run cpu's loops.
export const dilation2DKernel = borrow(cpu.dilation2DKernel);
export const dilation2DBackpropInputKernel = borrow(cpu.dilation2DBackpropInputKernel);
export const dilation2DBackpropFilterKernel = borrow(cpu.dilation2DBackpropFilterKernel);
export const tensorScatterUpdateKernel = borrow(cpu.tensorScatterUpdateKernel);
export const sparseToDenseKernel = borrow(cpu.sparseToDenseKernel);
export const diagKernel = borrow(cpu.diagKernel);
export const broadcastArgsKernel = borrow(cpu.broadcastArgsKernel);
export const lrnGradKernel = borrow(cpu.lrnGradKernel);
export const fromPixelsKernel = borrow(cpu.fromPixelsKernel);
export const drawKernel = borrow(cpu.drawKernel);
export const maxPool3DGradKernel = borrow(cpu.maxPool3DGradKernel);
export const maxPoolWithArgmaxKernel = borrow(cpu.maxPoolWithArgmaxKernel);
export const raggedGatherKernel = borrow(cpu.raggedGatherKernel);
export const raggedRangeKernel = borrow(cpu.raggedRangeKernel);
export const raggedTensorToTensorKernel = borrow(cpu.raggedTensorToTensorKernel);
export const multinomialKernel = borrow(cpu.multinomialKernel);
export const topKKernel = borrow(cpu.topKKernel);
export const uniqueKernel = borrow(cpu.uniqueKernel);
export const searchSortedKernel = borrow(cpu.searchSortedKernel);
export const lowerBoundKernel = borrow(cpu.lowerBoundKernel);
export const upperBoundKernel = borrow(cpu.upperBoundKernel);
export const bincountKernel = borrow(cpu.bincountKernel);
export const denseBincountKernel = borrow(cpu.denseBincountKernel);
export const rangeKernel = borrow(cpu.rangeKernel);
export const linSpaceKernel = borrow(cpu.linSpaceKernel);
export const sparseFillEmptyRowsKernel = borrow(cpu.sparseFillEmptyRowsKernel);
export const sparseReshapeKernel = borrow(cpu.sparseReshapeKernel);
export const sparseSegmentMeanKernel = borrow(cpu.sparseSegmentMeanKernel);
export const sparseSegmentSumKernel = borrow(cpu.sparseSegmentSumKernel);
export const stringNGramsKernel = borrow(cpu.stringNGramsKernel);
export const stringSplitKernel = borrow(cpu.stringSplitKernel);
export const stringToHashBucketFastKernel = borrow(cpu.stringToHashBucketFastKernel);
export const staticRegexReplaceKernel = borrow(cpu.staticRegexReplaceKernel);
export const nonMaxSuppressionV3Kernel = borrow(cpu.nonMaxSuppressionV3Kernel);
export const nonMaxSuppressionV4Kernel = borrow(cpu.nonMaxSuppressionV4Kernel);
export const nonMaxSuppressionV5Kernel = borrow(cpu.nonMaxSuppressionV5Kernel);
export const rotateWithOffsetKernel = borrow(cpu.rotateWithOffsetKernel);
