import {fail} from '../../../core/errors.js';
import type {Tensor} from '../../../core/tensor.js';
import {minimum} from '../../../ops/arithmetic.js';
import {tensor, tensor1d} from '../../../ops/creation.js';
import {ones, onesLike} from '../../../ops/filling.js';
import {raggedGather, raggedRange, raggedTensorToTensor} from '../../../ops/ragged.js';
import {unsortedSegmentSum} from '../../../ops/segments.js';
import {number, numbers} from '../../../graph/values.js';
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

/** For each of `count` values, its row and its place in that row. */
function placesOf(splits: Tensor, count: number): number[][] {
  const ends = numbers(splits);
  if (ends[0] !== 0 || ends.at(-1) !== count || ends.some((end, row) => end < ends[row - 1]))
    fail(`the splits must rise from 0 to ${count}.`);
  return ends.slice(1).flatMap((end, row) => Array.from({length: end - ends[row]}, (_, at) => [row, at]));
}

export const RaggedTensorToSparse = ignoring(
  ['RAGGED_RANK'],
  eager(everyInput, (inputs) => {
    const [splits, values] = [inputs.slice(0, -1), inputs[inputs.length - 1]];
    const shape = [splits[0].size - 1];
    let coordinates = Array.from({length: shape[0]}, (_, row) => [row]);
    splits.forEach((level, depth) => {
      const places = placesOf(
        level,
        depth + 1 < splits.length ? splits[depth + 1].size - 1 : values.shape[0],
      );
      shape.push(places.reduce((most, [, at]) => Math.max(most, at + 1), 0));
      coordinates = places.map(([row, at]) => [...coordinates[row], at]);
    });
    for (const length of values.shape.slice(1)) {
      shape.push(length);
      coordinates = coordinates.flatMap((outer) => Array.from({length}, (_, at) => [...outer, at]));
    }
    return [
      tensor(coordinates.flat(), [values.size, shape.length], 'int32'),
      values.flatten(),
      tensor1d(shape, 'int32'),
    ];
  }),
);

export const RaggedBincount = eager([0, 1, 2], ([splits, values, size, weights], {binary_output}) => {
  const [rows, bins, places] = [splits.size - 1, number(size), placesOf(splits, values.size)];
  const ids = numbers(values).map((value, at) =>
    value < 0 ? fail(`the value ${value} is negative.`) : value < bins ? places[at][0] * bins + value : -1,
  );
  const terms = weights.size > 0 && !binary_output ? weights.flatten() : ones([values.size], weights.dtype);
  const sums = unsortedSegmentSum(terms, tensor1d(ids, 'int32'), rows * bins).reshape([rows, bins]);
  return binary_output ? minimum(sums, onesLike(sums)) : sums;
});
