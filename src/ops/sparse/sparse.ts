import {toTensor} from '../../core/conversion.js';
import {op} from '../../core/operation.js';
import {run, type Tensor} from '../../core/tensor.js';
import type {NamedTensorMap, TensorLike} from '../../core/types.js';
import * as contracts from '../../contracts/sparse.js';

type Operand = Tensor | TensorLike;

/** Gives each empty row of a sparse tensor one entry, of `defaultValue`, and sorts the entries by row. */
export const sparseFillEmptyRows = op(
  'sparseFillEmptyRows',
  (indices: Operand, values: Operand, denseShape: Operand, defaultValue: Operand): NamedTensorMap => {
    const entries = toTensor(values, 'values');
    const [outputIndices, outputValues, emptyRowIndicator, reverseIndexMap] = run(
      contracts.SparseFillEmptyRows,
      {
        indices: toTensor(indices, 'indices', 'int32'),
        values: entries,
        denseShape: toTensor(denseShape, 'denseShape', 'int32'),
        defaultValue: toTensor(defaultValue, 'defaultValue', entries.dtype),
      },
      {},
    );
    return {outputIndices, outputValues, emptyRowIndicator, reverseIndexMap};
  },
);

/** The indices of a sparse tensor in another shape, in which one length may be -1. */
export const sparseReshape = op(
  'sparseReshape',
  (inputIndices: Operand, inputShape: Operand, newShape: Operand): NamedTensorMap => {
    const [outputIndices, outputShape] = run(
      contracts.SparseReshape,
      {
        inputIndices: toTensor(inputIndices, 'inputIndices', 'int32'),
        inputShape: toTensor(inputShape, 'inputShape', 'int32'),
        newShape: toTensor(newShape, 'newShape', 'int32'),
      },
      {},
    );
    return {outputIndices, outputShape};
  },
);

function segmentInputs(
  data: Operand,
  indices: Operand,
  segmentIds: Operand,
): Record<'data' | 'indices' | 'segmentIds', Tensor> {
  return {
    data: toTensor(data, 'data'),
    indices: toTensor(indices, 'indices', 'int32'),
    segmentIds: toTensor(segmentIds, 'segmentIds', 'int32'),
  };
}

/** Picks rows of `data` by `indices`, and averages those that share a segment id. The ids are sorted. */
export const sparseSegmentMean = op(
  'sparseSegmentMean',
  (data: Operand, indices: Operand, segmentIds: Operand): Tensor =>
    run(contracts.SparseSegmentMean, segmentInputs(data, indices, segmentIds), {}),
);

/** Picks rows of `data` by `indices`, and adds up those that share a segment id. The ids are sorted. */
export const sparseSegmentSum = op(
  'sparseSegmentSum',
  (data: Operand, indices: Operand, segmentIds: Operand): Tensor =>
    run(contracts.SparseSegmentSum, segmentInputs(data, indices, segmentIds), {}),
);
