// Gathers and scatters. A shader cannot throw: indices are checked where the host has them, and otherwise one that
// is out of range reads zeros and writes nothing, as on TensorFlow's GPU kernels.
import {failIndex} from '../../../kernels/checks.js';
import type {GatherLayout, IndexedRows} from '../../../kernels/geometry/indexed-rows.js';
import {each} from '../code/language.js';
import {hostValues, MAX_TURNS, type Operand, perElement, table, temporary} from '../dispatch.js';

/** Refuses indices, which take turns among axes of these lengths, if the host can see that one is out of range. */
export function checkIndices(indices: Operand, lengths: number[], least = 0): void {
  const {fill, size} = indices.block;
  const known = hostValues(indices) ?? (fill === undefined || size === 0 ? [] : lengths.map(() => fill));
  known.forEach((index, at) => {
    const length = lengths[at % lengths.length];
    if (index < least || index >= length) failIndex(index, length);
  });
}

export function gatherRows(
  x: Operand,
  indices: Operand,
  {outer, length, inner, count}: Omit<GatherLayout, 'batch' | 'shape'>,
  out: Operand,
): void {
  const source = `Value element(int at) {
    int line = at / inner;
    int plane = line / picks;
    int row = indicesInt(plane / outer * picks + line - plane * picks);
    return select(Value(0), xValue((plane * rows + row - line) * inner + at), row >= 0 && row < rows);
  }`;
  perElement(source, {x, indices}, {outer, rows: length, inner, picks: count}, out, {
    run: inner,
    dtype: 'int32',
  });
}

/** Gathers from `[outer, length, inner]` by indices that the host has worked out. */
export function gatherByTable(
  x: Operand,
  picks: Int32Array,
  length: number,
  inner: number,
  out: Operand,
): void {
  gatherRows(
    x,
    table(picks),
    {outer: x.block.size / (length * inner), length, inner, count: picks.length},
    out,
  );
}

/** Each coordinate as the number of the row that it names, or -1 if it is out of range. */
export function rowNumbers(indices: Operand, {count, lengths}: IndexedRows): Operand {
  checkIndices(indices, lengths);
  if (lengths.length === 1) return indices;
  const source = `int element(int at) {
    int row = 0;
    bool inside = true;
    ${each(
      lengths.length,
      (axis) => `int i${axis} = indicesInt(at * ${lengths.length} + ${axis});
      inside = inside && i${axis} >= 0 && i${axis} < length${axis};
      row = row * length${axis} + i${axis};`,
    )}
    return select(-1, row, inside);
  }`;
  const numbers = temporary([count], 'int32');
  perElement(
    source,
    {indices},
    Object.fromEntries(lengths.map((length, axis) => [`length${axis}`, length])),
    numbers,
  );
  return numbers;
}

/**
 * Each row of `out` looks through the row numbers for its updates, since WebGL has no scattered writes and neither
 * API adds floats atomically. Updates add up, or with a `base` the last one replaces that. A scalar is broadcast.
 */
export function scatterRows(
  numbers: Operand,
  updates: Operand,
  inner: number,
  out: Operand,
  base?: Operand,
): void {
  const source = (start?: Operand): string => `Value element(int at) {
    int row = at / inner;
    Value result = ${start ? 'baseValue(at * baseStep)' : 'Value(0)'};
    for (int update = first; update < end; update++) {
      if (numbersInt(update) == row) {
        result ${base ? '=' : '+='} updatesValue(((update - row) * inner + at) * updatesStep);
      }
    }
    return ${out.dtype === 'bool' ? 'min(result, Value(1))' : 'result'};
  }`;
  const stepIn = (operand?: Operand): number => Number(operand?.block.size !== 1);
  for (let first = 0, start = base; start !== out; first += MAX_TURNS) {
    const end = Math.min(first + MAX_TURNS, numbers.block.size);
    const result = end < numbers.block.size ? temporary(out.shape, out.dtype) : out;
    const uniforms = {inner, first, end, baseStep: stepIn(start), updatesStep: stepIn(updates)};
    perElement(source(start), {numbers, updates, ...(start && {base: start})}, uniforms, result, {
      run: inner,
      steps: end - first,
    });
    start = result;
  }
}
