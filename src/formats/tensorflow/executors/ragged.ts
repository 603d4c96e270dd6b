import {raggedGather, raggedRange, raggedTensorToTensor} from '../../../ops/ragged.js';
import {eager, everyInput, ignoring} from '../executor.js';

export const RaggedGather = ignoring(
  ['PARAMS_RAGGED_RANK'],
  eager(everyInput, (inputs, {OUTPUT_RAGGED_RANK}) => {
    const [values, indices] = inputs.slice(-2);
    const {outputNestedSplits, outputDenseValues} = raggedGather(
      inputs.slice(0, -2),
      values,
      indices,
      OUTPUT_RAGGED_RANK,
    );
    return [...outputNestedSplits, outputDenseValues];
  }),
);

export const RaggedRange = eager(everyInput, ([starts, limits, deltas]) => {
  const {rtNestedSplits, rtDenseValues} = raggedRange(starts, limits, deltas);
  return [rtNestedSplits, rtDenseValues];
});

export const RaggedTensorToTensor = ignoring(
  ['num_row_partition_tensors'],
  eager(everyInput, (inputs, {row_partition_types}) => {
    const [shape, values, otherwise, ...partitions] = inputs;
    return raggedTensorToTensor(shape, values, otherwise, partitions, row_partition_types);
  }),
);
