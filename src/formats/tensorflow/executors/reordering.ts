import {fail} from '../../../core/errors.js';
import {checkLimit, parseAxis, sameShape, showShape, sizeOf, stridesOf} from '../../../core/shapes.js';
import type {Tensor} from '../../../core/tensor.js';
import {add, floorDiv, mod, sub} from '../../../ops/arithmetic.js';
import {scalar, tensor, tensor1d} from '../../../ops/creation.js';
import {zeros} from '../../../ops/filling.js';
import {gather} from '../../../ops/gathering.js';
import {concat} from '../../../ops/joining.js';
import {less, where} from '../../../ops/logic.js';
import {transpose} from '../../../ops/movement.js';
import {range} from '../../../ops/sequences.js';
import {split} from '../../../ops/slicing.js';
import {numbers} from '../../../graph/values.js';
import {eager, type Executor, reading} from '../executor.js';
import {rowsOf, rowsBySegment} from '../segments.js';

/** A length past the end of its sequence is an index out of range for `gather`. */
export const ReverseSequence: Executor = ([x, lengths], {seq_dim = 0, batch_dim = 0}) => {
  const leading = [parseAxis(batch_dim, x.rank), parseAxis(seq_dim, x.rank)];
  if (!sameShape(lengths.shape, [x.shape[leading[0]]]))
    fail(`the lengths ${showShape(lengths.shape)} must be one for each sequence of ${showShape(x.shape)}.`);
  const order = [...leading, ...[...x.shape.keys()].filter((axis) => !leading.includes(axis))];
  const steps = range(0, x.shape[leading[1]], 1, 'int32');
  const ends = lengths.reshape([lengths.size, 1]);
  const sources = where(less(steps, ends), sub(ends, add(steps, scalar(1, 'int32'))), steps);
  return transpose(
    gather(transpose(x, order), sources, 1, 1),
    order.map((_, axis) => order.indexOf(axis)),
  );
};

export const Roll = reading([1, 2], ([x, shift, axis]) => {
  const [shifts, axes] = [numbers(shift), numbers(axis)];
  if (shifts.length !== axes.length) fail(`there are ${shifts.length} shifts for ${axes.length} axes.`);
  return axes.reduce((rolled, along, index) => {
    const length = x.shape[parseAxis(along, x.rank)];
    const moved = ((shifts[index] % length) + length) % length;
    return moved ? concat(split(rolled, [length - moved, moved], along).reverse(), along) : rolled;
  }, x);
});

export const InvertPermutation = reading([0], ([permutation]) => {
  const order = numbers(permutation);
  const inverse = new Int32Array(order.length).fill(-1);
  order.forEach((to, from) => (inverse[to] = from));
  if (inverse.includes(-1)) fail(`its input is no permutation: it lacks ${inverse.indexOf(-1)}.`);
  return tensor1d(inverse, 'int32');
});

export const UnravelIndex = reading([0, 1], ([indices, dims]) => {
  const shape = numbers(dims);
  const stray = numbers(indices).find((index) => index < 0 || index >= sizeOf(shape));
  if (stray !== undefined) fail(`the index ${stray} is outside the shape ${showShape(shape)}.`);
  const column = (values: number[]): Tensor =>
    tensor(values, [shape.length, ...indices.shape.map(() => 1)], 'int32');
  return mod(floorDiv(indices, column(stridesOf(shape))), column(shape));
});

export const DynamicPartition = eager([1], ([data, partitions], {num_partitions}) => {
  const ids = numbers(partitions);
  if (ids.some((id) => id < 0)) fail('a partition is negative.');
  const rows = rowsOf(data, partitions);
  return rowsBySegment(ids, num_partitions).map((members) => gather(rows, tensor1d(members, 'int32')));
});

/** Of the rows that have one index, the last wins. */
export const DynamicStitch = reading(
  (inputs) => [...inputs.keys()].slice(0, inputs.length / 2),
  (inputs) => {
    const indices = inputs.slice(0, inputs.length / 2);
    const parts = indices.map((each, part) => rowsOf(inputs[indices.length + part], each));
    const targets = indices.flatMap(numbers);
    if (targets.some((target) => target < 0)) fail('an index is negative.');
    const count = targets.reduce((most, target) => Math.max(most, target + 1), 0);
    checkLimit(count, 'rows');
    const sources = new Int32Array(count).fill(targets.length);
    targets.forEach((target, row) => (sources[target] = row));
    const unset = zeros([1, ...parts[0].shape.slice(1)], parts[0].dtype);
    return gather(concat([...parts, unset]), tensor1d(sources, 'int32'));
  },
);

export const ParallelDynamicStitch: Executor = DynamicStitch;
