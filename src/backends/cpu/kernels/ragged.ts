import type {TypedArray} from '../../../core/dtypes.js';
import {fail} from '../../../core/errors.js';
import {broadcastStrides, checkLimit, showShape, sizeOf, stridesOf} from '../../../core/shapes.js';
import {listNamed, RaggedGather, RaggedRange, RaggedTensorToTensor} from '../../../contracts/ragged.js';
import {implementHost} from '../forms.js';
import {blankTensor, checkAscending, checkIndices, checkSplits, integerTensor} from '../loops/host-lists.js';
import {stridedCopy} from '../loops/strided-copy.js';

export const raggedGatherKernel = implementHost(RaggedGather, (inputs) => {
  const {paramsDenseValues: dense, indices} = inputs;
  const levels = listNamed(inputs, 'paramsNestedSplits').map(({values}) => values);
  levels.forEach((splits, level) =>
    checkSplits(
      splits,
      level + 1 < levels.length ? levels[level + 1].length - 1 : dense.shape[0],
      `paramsNestedSplits[${level}]`,
    ),
  );
  checkIndices(indices.values, levels[0].length - 1, 'indices');

  // Each axis of the indices but the first becomes a ragged axis of even rows.
  const outputSplits = indices.shape
    .slice(1)
    .map((length, axis) =>
      Array.from(
        {length: checkLimit(sizeOf(indices.shape.slice(0, axis + 1)), 'rows') + 1},
        (_, row) => row * length,
      ),
    );
  let rows = [...indices.values];
  for (const splits of levels) {
    checkLimit(
      rows.reduce((count, row) => count + splits[row + 1] - splits[row], 0),
      'rows',
    );
    const below: number[] = [];
    const ends = rows.map((row) => {
      for (let member = splits[row]; member < splits[row + 1]; member++) below.push(member);
      return below.length;
    });
    outputSplits.push([0, ...ends]);
    rows = below;
  }
  if (indices.shape.length === 0) outputSplits.shift();

  const width = sizeOf(dense.shape.slice(1));
  const out = blankTensor([rows.length, ...dense.shape.slice(1)], dense.dtype);
  for (let at = 0; at < out.values.length; at++) {
    out.values[at] = dense.values[rows[Math.floor(at / width)] * width + (at % width)];
  }
  return [...outputSplits.map((splits) => integerTensor(splits)), out];
});

export const raggedRangeKernel = implementHost(RaggedRange, ({starts, limits, deltas}) => {
  const bounds = [starts, limits, deltas];
  const rowCount = bounds.flatMap(({shape}) => shape)[0] ?? 1;
  const boundsOf = (row: number): number[] =>
    bounds.map(({shape, values}) => values[shape.length > 0 ? row : 0]);
  const splits = [0];
  for (let row = 0; row < rowCount; row++) {
    const [start, limit, delta] = boundsOf(row);
    if (delta === 0) fail(`the delta of row ${row} is 0.`);
    const steps = (limit - start) / delta;
    splits.push(
      splits[row] + Math.max(0, Math.ceil(starts.dtype === 'float32' ? Math.fround(steps) : steps)),
    );
  }
  const out = blankTensor([checkLimit(splits[rowCount], 'values')], starts.dtype);
  for (let row = 0; row < rowCount; row++) {
    const [start, , delta] = boundsOf(row);
    for (let at = splits[row]; at < splits[row + 1]; at++)
      out.values[at] = start + (at - splits[row]) * delta;
  }
  return [integerTensor(splits), out];
});

/** The offsets at which each of `rowCount` rows starts, from the row of each member. */
function splitsOfRowIds(ids: TypedArray, rowCount: number): Int32Array {
  checkAscending(ids, 'VALUE_ROWIDS');
  checkIndices(ids, rowCount, 'VALUE_ROWIDS');
  const lengths = new Int32Array(checkLimit(rowCount, 'rows') + 1);
  for (const id of ids) lengths[id + 1]++;
  let total = 0;
  return lengths.map((length) => (total += length));
}

/** The row splits of each ragged axis, checked against each other and against the number of values. */
function splitsOfPartitions(partitions: TypedArray[], types: string[], valueCount: number): TypedArray[] {
  let count = types[0] === 'FIRST_DIM_SIZE' ? partitions[0][0] : partitions[0].length - 1;
  const levels = partitions.flatMap((partition, level) => {
    if (types[level] === 'FIRST_DIM_SIZE') return [];
    const splits = types[level] === 'ROW_SPLITS' ? partition : splitsOfRowIds(partition, count);
    if (splits.length !== count + 1)
      fail(`partition ${level} has ${splits.length - 1} rows in place of ${count}.`);
    count = splits[count];
    checkSplits(splits, count, 'ROW_SPLITS');
    return [splits];
  });
  if (count !== valueCount) fail(`the partitions hold ${count} values, but there are ${valueCount}.`);
  return levels;
}

export const raggedTensorToTensorKernel = implementHost(
  RaggedTensorToTensor,
  (inputs, {rowPartitionTypes}) => {
    const {shape: wanted, values, defaultValue} = inputs;
    const partitions = listNamed(inputs, 'rowPartitionTensors').map((partition) => partition.values);
    const levels = splitsOfPartitions(partitions, rowPartitionTypes, values.shape[0]);
    const inner = values.shape.slice(1);
    const longestRow = (splits: TypedArray): number =>
      (splits as Int32Array).reduce((most, end, row) => Math.max(most, end - (splits[row - 1] ?? 0)), 0);
    const bounding = [levels[0].length - 1, ...levels.map(longestRow), ...inner];
    // A scalar in place of the shape, or -1 in place of a length, asks for the least that holds everything.
    const lengths = wanted.shape.length === 0 ? bounding : [...wanted.values];
    const shape = lengths.map((length, axis) => (length === -1 ? bounding[axis] : length));
    if (
      shape.length !== bounding.length ||
      inner.some((length, axis) => length !== shape[levels.length + 1 + axis])
    ) {
      fail(
        `the shape ${showShape(lengths)} does not suit a ragged tensor that fits in ${showShape(bounding)}.`,
      );
    }

    const out = blankTensor(shape, values.dtype);
    stridedCopy(
      defaultValue,
      {shape, strides: broadcastStrides(defaultValue.shape, shape.length), offset: 0},
      out,
    );
    const strides = stridesOf(shape);
    const width = sizeOf(inner);
    const place = (axis: number, start: number, end: number, offset: number): void => {
      for (let member = start; member < Math.min(end, start + shape[axis]); member++) {
        const to = offset + (member - start) * strides[axis];
        if (axis < levels.length) place(axis + 1, levels[axis][member], levels[axis][member + 1], to);
        else for (let at = 0; at < width; at++) out.values[to + at] = values.values[member * width + at];
      }
    };
    place(0, 0, bounding[0], 0);
    return out;
  },
);
