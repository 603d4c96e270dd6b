// The kernels that download their inputs and run on the host.
import {
  complexKernel as cpuComplex,
  complexAbsKernel as cpuComplexAbs,
  imagKernel as cpuImag,
  realKernel as cpuReal,
} from '../../cpu/kernels/complex.js';
import {
  raggedGatherKernel as cpuRaggedGather,
  raggedRangeKernel as cpuRaggedRange,
  raggedTensorToTensorKernel as cpuRaggedTensorToTensor,
} from '../../cpu/kernels/ragged.js';
import {multinomialKernel as cpuMultinomial} from '../../cpu/kernels/random.js';
import {
  bincountKernel as cpuBincount,
  denseBincountKernel as cpuDenseBincount,
  lowerBoundKernel as cpuLowerBound,
  searchSortedKernel as cpuSearchSorted,
  uniqueKernel as cpuUnique,
  upperBoundKernel as cpuUpperBound,
} from '../../cpu/kernels/searching.js';
import {linSpaceKernel as cpuLinSpace, rangeKernel as cpuRange} from '../../cpu/kernels/sequences.js';
import {
  sparseFillEmptyRowsKernel as cpuSparseFillEmptyRows,
  sparseReshapeKernel as cpuSparseReshape,
  sparseSegmentMeanKernel as cpuSparseSegmentMean,
  sparseSegmentSumKernel as cpuSparseSegmentSum,
} from '../../cpu/kernels/sparse.js';
import {fFTKernel as cpuFFT, iFFTKernel as cpuIFFT} from '../../cpu/kernels/spectral.js';
import {
  staticRegexReplaceKernel as cpuStaticRegexReplace,
  stringNGramsKernel as cpuStringNGrams,
  stringSplitKernel as cpuStringSplit,
  stringToHashBucketFastKernel as cpuStringToHashBucketFast,
} from '../../cpu/kernels/strings.js';
import {
  nonMaxSuppressionV3Kernel as cpuNonMaxSuppressionV3,
  nonMaxSuppressionV4Kernel as cpuNonMaxSuppressionV4,
  nonMaxSuppressionV5Kernel as cpuNonMaxSuppressionV5,
} from '../../cpu/kernels/suppression.js';
import {implementHost} from '../forms.js';

export const complexKernel = implementHost(cpuComplex);
export const realKernel = implementHost(cpuReal);
export const imagKernel = implementHost(cpuImag);
export const complexAbsKernel = implementHost(cpuComplexAbs);

export const raggedGatherKernel = implementHost(cpuRaggedGather);
export const raggedRangeKernel = implementHost(cpuRaggedRange);
export const raggedTensorToTensorKernel = implementHost(cpuRaggedTensorToTensor);

export const multinomialKernel = implementHost(cpuMultinomial);

export const uniqueKernel = implementHost(cpuUnique);
export const searchSortedKernel = implementHost(cpuSearchSorted);
export const lowerBoundKernel = implementHost(cpuLowerBound);
export const upperBoundKernel = implementHost(cpuUpperBound);
export const bincountKernel = implementHost(cpuBincount);
export const denseBincountKernel = implementHost(cpuDenseBincount);

export const rangeKernel = implementHost(cpuRange);
export const linSpaceKernel = implementHost(cpuLinSpace);

export const sparseFillEmptyRowsKernel = implementHost(cpuSparseFillEmptyRows);
export const sparseReshapeKernel = implementHost(cpuSparseReshape);
export const sparseSegmentMeanKernel = implementHost(cpuSparseSegmentMean);
export const sparseSegmentSumKernel = implementHost(cpuSparseSegmentSum);

export const fFTKernel = implementHost(cpuFFT);
export const iFFTKernel = implementHost(cpuIFFT);

export const stringNGramsKernel = implementHost(cpuStringNGrams);
export const stringSplitKernel = implementHost(cpuStringSplit);
export const stringToHashBucketFastKernel = implementHost(cpuStringToHashBucketFast);
export const staticRegexReplaceKernel = implementHost(cpuStaticRegexReplace);

export const nonMaxSuppressionV3Kernel = implementHost(cpuNonMaxSuppressionV3);
export const nonMaxSuppressionV4Kernel = implementHost(cpuNonMaxSuppressionV4);
export const nonMaxSuppressionV5Kernel = implementHost(cpuNonMaxSuppressionV5);
