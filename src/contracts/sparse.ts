import {type Contract, dynamic, kernel, multiKernel, type NoAttributes} from '../core/contract.js';
import {fail} from '../core/errors.js';
import type {TensorInfo} from '../core/types.js';
import {requireDataType, requireRank, requireShape} from './checks.js';

type Named<Names extends string> = Record<Names, TensorInfo>;

export const SparseFillEmptyRows = multiKernel<Named<'indices' | 'values' | 'denseShape' | 'defaultValue'>>(
  'SparseFillEmptyRows',
  ({indices, values, denseShape, defaultValue}) => {
    requireDataType('int32', {indices, denseShape});
    requireDataType(values.dtype, {defaultValue});
    requireRank(indices, 2, 'indices');
    requireShape(values, [indices.shape[0]], 'values');
    requireShape(denseShape, [indices.shape[1]], 'denseShape');
    requireRank(defaultValue, 0, 'defaultValue');
    return indices.shape[1] > 0 ? dynamic : fail('a sparse tensor of rank 0 has no rows.');
  },
  {accepts: ['string']},
);

export const SparseReshape = multiKernel<Named<'inputIndices' | 'inputShape' | 'newShape'>>(
  'SparseReshape',
  ({inputIndices, inputShape, newShape}) => {
    requireDataType('int32', {inputIndices, inputShape, newShape});
    requireRank(inputIndices, 2, 'inputIndices');
    requireShape(inputShape, [inputIndices.shape[1]], 'inputShape');
    requireRank(newShape, 1, 'newShape');
    return [
      {shape: [inputIndices.shape[0], newShape.shape[0]], dtype: 'int32'},
      {shape: newShape.shape, dtype: 'int32'},
    ];
  },
);

export type SegmentInputs = Named<'data' | 'indices' | 'segmentIds'>;

function segmentKernel(name: string): Contract<SegmentInputs, NoAttributes> {
  return kernel<SegmentInputs>(name, ({data, indices, segmentIds}) => {
    if (data.shape.length === 0 || data.dtype === 'bool') {
      fail(`the data must be rows of numbers, but is ${data.dtype} of rank ${data.shape.length}.`);
    }
    requireDataType('int32', {indices, segmentIds});
    requireRank(indices, 1, 'indices');
    requireShape(segmentIds, indices.shape, 'segmentIds');
    return dynamic;
  });
}

export const SparseSegmentMean = segmentKernel('SparseSegmentMean');

export const SparseSegmentSum = segmentKernel('SparseSegmentSum');
