// Gathers and scatters. A shader cannot throw: indices are checked where the host has them, and otherwise one that
// is out of range reads zeros and writes nothing, as on TensorFlow's GPU kernels.
import {add, equal, min, mul, select} from '../../../formulas/expression.js';
import {failIndex} from '../../../contracts/checks.js';
import type {GatherLayout, IndexedRows} from '../../../contracts/geometry/indexed-rows.js';
import {all, indexAt, isWithin, over} from '../code/nodes.js';
import {MAX_TURNS, perElement} from '../dispatch.js';
import {asWords, hostValues, type Operand, table, temporary} from '../operand.js';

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
  const args = {x: asWords(x), indices, outer, length, inner, count};
  perElement(out, {name: 'gather', run: inner}, args, (fn, at, {x, indices, outer, length, inner, count}) => {
    const [plane, pick, column] = fn.coordinates(at, [count, inner]);
    const row = fn.let(indices.element(indexAt([over(plane, outer), pick], [count])));
    return select(isWithin(row, 0, length), x.load(indexAt([plane, row, column], [length, inner])), 0);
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
  if (lengths.length === 0) return table(new Int32Array(count));
  const numbers = temporary([count], 'int32');
  perElement(numbers, {name: 'row numbers'}, {indices, lengths}, (fn, at, {indices, lengths}) => {
    const place = lengths.map((_, axis) => fn.let(indices.element(add(mul(at, lengths.length), axis))));
    const inside = place.map((index, axis) => isWithin(index, 0, lengths[axis]));
    return select(all(inside), indexAt(place, lengths.slice(1)), -1);
  });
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
  const traits = {inner, replaces: base !== undefined, isBool: out.dtype === 'bool'};
  const broadcast = (x: Operand): {x: Operand; step: number} => ({x, step: Number(x.block.size !== 1)});
  for (let first = 0, earlier = base; earlier !== out; first += MAX_TURNS) {
    const end = Math.min(first + MAX_TURNS, numbers.block.size);
    const args = {
      ...traits,
      numbers,
      first,
      end,
      updates: broadcast(updates),
      start: earlier && broadcast(earlier),
    };
    earlier = end < numbers.block.size ? temporary(out.shape, out.dtype) : out;
    perElement(earlier, {name: 'scatter', run: inner, steps: end - first}, args, (fn, at, seen) => {
      const {inner, replaces, isBool, numbers, first, end, updates, start} = seen;
      const [row, column] = fn.coordinates(at, [inner]);
      const result = fn.accumulator(updates.x.kind);
      if (start) result.set(start.x.load(mul(at, start.step)));
      fn.range(first, end, 1, (update) => {
        const value = updates.x.load(mul(indexAt([update, column], [inner]), updates.step));
        fn.when(equal(numbers.element(update), row), () => result.set(replaces ? value : add(result, value)));
      });
      return isBool ? min(result, 1) : result;
    });
  }
}
