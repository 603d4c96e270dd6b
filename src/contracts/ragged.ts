// A list among named inputs is spread over numbered names: `paramsNestedSplits0`, `paramsNestedSplits1`.
import {dynamic, kernel, multiKernel} from '../core/contract.js';
import {fail} from '../core/errors.js';
import {showShape, sizeOf} from '../core/shapes.js';
import type {TensorInfo} from '../core/types.js';
import {requireBroadcast, requireDataType, requireRank} from './checks.js';

type WithList<Names extends string> = Record<Names, TensorInfo> & Record<string, TensorInfo>;

/** The list that was spread under a name. */
export function listNamed<T>(inputs: Record<string, T>, name: string): T[] {
  const list: T[] = [];
  while (inputs[name + list.length]) list.push(inputs[name + list.length]);
  return list;
}

export const RaggedGather = multiKernel<
  WithList<'paramsDenseValues' | 'indices'>,
  {outputRaggedRank: number}
>(
  'RaggedGather',
  (inputs) => {
    const levels = listNamed(inputs, 'paramsNestedSplits');
    if (levels.length === 0 || inputs.paramsDenseValues.shape.length === 0) {
      fail('a ragged tensor needs at least one vector of splits, and values of rank 1 or more.');
    }
    for (const paramsNestedSplits of levels) {
      requireDataType('int32', {paramsNestedSplits, indices: inputs.indices});
      requireRank(paramsNestedSplits, 1, 'paramsNestedSplits');
    }
    return dynamic;
  },
  {accepts: ['string']},
);

export const RaggedRange = multiKernel<Record<'starts' | 'limits' | 'deltas', TensorInfo>>(
  'RaggedRange',
  ({starts, limits, deltas}) => {
    requireDataType(starts.dtype === 'int32' ? 'int32' : 'float32', {starts, limits, deltas});
    const shapes = [starts.shape, limits.shape, deltas.shape];
    if (shapes.some(({length}) => length > 1) || new Set(shapes.flat()).size > 1) {
      fail(
        `starts, limits and deltas must be scalars or vectors of one length, but have shapes ${shapes.map(showShape)}.`,
      );
    }
    return dynamic;
  },
);

export const RaggedTensorToTensor = kernel<
  WithList<'shape' | 'values' | 'defaultValue'>,
  {rowPartitionTypes: string[]}
>(
  'RaggedTensorToTensor',
  (inputs, {rowPartitionTypes: types}) => {
    const {shape, values, defaultValue} = inputs;
    const partitions = listNamed(inputs, 'rowPartitionTensors');
    if (
      !/^(FIRST_DIM_SIZE,(ROW_SPLITS|VALUE_ROWIDS)|ROW_SPLITS)(,ROW_SPLITS|,VALUE_ROWIDS)*$/.test(`${types}`)
    ) {
      fail(
        `each partition must be ROW_SPLITS or VALUE_ROWIDS, after FIRST_DIM_SIZE if the first is VALUE_ROWIDS, but got [${types}].`,
      );
    }
    if (partitions.length !== types.length)
      fail(`${partitions.length} partitions came with ${types.length} types.`);
    partitions.forEach((rowPartitionTensors, level) => {
      requireDataType('int32', {shape, rowPartitionTensors});
      if (types[level] !== 'FIRST_DIM_SIZE' || sizeOf(rowPartitionTensors.shape) !== 1) {
        requireRank(rowPartitionTensors, types[level] === 'FIRST_DIM_SIZE' ? 0 : 1, 'rowPartitionTensors');
      }
    });
    if (values.shape.length === 0) fail('the values must have rank 1 or more.');
    requireDataType(values.dtype, {defaultValue});
    requireBroadcast(defaultValue.shape, values.shape.slice(1), 'defaultValue');
    return dynamic;
  },
  {accepts: ['string']},
);
