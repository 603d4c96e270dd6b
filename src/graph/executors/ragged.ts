import {raggedGather, raggedRange, raggedTensorToTensor} from '../../ops/ragged.js';
import type {Executor} from '../executor.js';
import {runsEagerly} from '../values.js';

export const RaggedGather: Executor = (inputs, {OUTPUT_RAGGED_RANK}) => {
  runsEagerly(...inputs);
  const [values, indices] = inputs.slice(-2);
  const {outputNestedSplits, outputDenseValues} = raggedGather(
    inputs.slice(0, -2),
    values,
    indices,
    OUTPUT_RAGGED_RANK,
  );
  return [...outputNestedSplits, outputDenseValues];
};

export const RaggedRange: Executor = ([starts, limits, deltas]) => {
  runsEagerly(starts, limits, deltas);
  const {rtNestedSplits, rtDenseValues} = raggedRange(starts, limits, deltas);
  return [rtNestedSplits, rtDenseValues];
};

export const RaggedTensorToTensor: Executor = (inputs, {row_partition_types}) => {
  runsEagerly(...inputs);
  const [shape, values, otherwise, ...partitions] = inputs;
  return raggedTensorToTensor(shape, values, otherwise, partitions, row_partition_types);
};
