// A ragged tensor is its flat values and, for each ragged axis, a partition of them into rows.
import {toTensor, toTensors} from '../core/conversion.js';
import {op} from '../core/operation.js';
import {run, type Tensor} from '../core/tensor.js';
import type {NamedTensorMap, TensorLike} from '../core/types.js';
import {RaggedGather, RaggedRange, RaggedTensorToTensor} from '../contracts/ragged.js';

type Operand = Tensor | TensorLike;

function spread(list: Tensor[], name: string): NamedTensorMap {
  return Object.fromEntries(toTensors(list, name, 'int32').map((tensor, index) => [name + index, tensor]));
}

/** Picks rows of a ragged tensor. */
export const raggedGather = op(
  'raggedGather',
  (
    paramsNestedSplits: Tensor[],
    paramsDenseValues: Operand,
    indices: Operand,
    outputRaggedRank: number,
  ): {outputNestedSplits: Tensor[]; outputDenseValues: Tensor} => {
    const inputs = {
      ...spread(paramsNestedSplits, 'paramsNestedSplits'),
      paramsDenseValues: toTensor(paramsDenseValues, 'paramsDenseValues'),
      indices: toTensor(indices, 'indices', 'int32'),
    };
    const outputs = run(RaggedGather, inputs, {outputRaggedRank});
    return {outputNestedSplits: outputs.slice(0, -1), outputDenseValues: outputs[outputs.length - 1]};
  },
);

/** A ragged tensor with one range in each row. A scalar bound holds for all rows. */
export const raggedRange = op(
  'raggedRange',
  (starts: Operand, limits: Operand, deltas: Operand): NamedTensorMap => {
    const first = toTensor(starts, 'starts');
    const inputs = {
      starts: first,
      limits: toTensor(limits, 'limits', first.dtype),
      deltas: toTensor(deltas, 'deltas', first.dtype),
    };
    const [rtNestedSplits, rtDenseValues] = run(RaggedRange, inputs, {});
    return {rtNestedSplits, rtDenseValues};
  },
);

/** A ragged tensor as a dense one, with rows cut or padded to `shape`. A length of -1 is that of the longest row. */
export const raggedTensorToTensor = op(
  'raggedTensorToTensor',
  (
    shape: Operand,
    values: Operand,
    defaultValue: Operand,
    rowPartitionTensors: Tensor[],
    rowPartitionTypes: string[],
  ): Tensor => {
    const flat = toTensor(values, 'values');
    const inputs = {
      shape: toTensor(shape, 'shape', 'int32'),
      values: flat,
      defaultValue: toTensor(defaultValue, 'defaultValue', flat.dtype),
      ...spread(rowPartitionTensors, 'rowPartitionTensors'),
    };
    return run(RaggedTensorToTensor, inputs, {rowPartitionTypes});
  },
);
