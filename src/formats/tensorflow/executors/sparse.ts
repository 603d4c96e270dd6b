import type {Tensor} from '../../../core/tensor.js';
import type {Scalar, Tensor1D, Tensor2D} from '../../../core/types.js';
import {
  sparseFillEmptyRows,
  sparseReshape,
  sparseSegmentMean,
  sparseSegmentSum,
} from '../../../ops/sparse/sparse.js';
import {eager, everyInput, ignoring} from '../executor.js';
import {wrapping} from '../narrow-types.js';

export const SparseFillEmptyRows = eager(everyInput, (inputs) => {
  const [indices, values, shape, otherwise] = inputs;
  const filled = sparseFillEmptyRows(
    indices as Tensor2D,
    values as Tensor1D,
    shape as Tensor1D,
    otherwise as Scalar,
  );
  return [filled.outputIndices, filled.outputValues, filled.emptyRowIndicator, filled.reverseIndexMap];
});

export const SparseReshape = eager(everyInput, (inputs) => {
  const {outputIndices, outputShape} = sparseReshape(...(inputs as [Tensor2D, Tensor1D, Tensor1D]));
  return [outputIndices, outputShape];
});

export const SparseSegmentMean = ignoring(
  ['sparse_gradient'],
  eager(everyInput, (inputs) => sparseSegmentMean(...(inputs as [Tensor, Tensor1D, Tensor1D]))),
);

export const SparseSegmentSum = ignoring(
  ['sparse_gradient'],
  eager(
    everyInput,
    wrapping((inputs) => sparseSegmentSum(...(inputs as [Tensor, Tensor1D, Tensor1D]))),
  ),
);
