import {failIndex} from '../../../contracts/checks.js';
import type {GatherLayout, IndexedRows} from '../../../contracts/geometry/indexed-rows.js';
import {isEqual, isWithin, plus, times} from '../../../codegen/dims.js';
import type {FunctionBuilder} from '../../../codegen/function-builder.js';
import {i32} from '../../../codegen/instructions.js';
import type {Dim} from '../../../codegen/ir.js';
import type {Address, Launcher, Routine} from '../launch.js';
import {emitRunCopy} from './strided-copy.js';
import {emitWalk, planWalk, type Walk} from './walk.js';
import {widest} from './widths.js';

/** Ends the routine with a fault for `failOnIndex`, unless an axis of that length has the index. */
export function emitIndexCheck(fn: FunctionBuilder, index: Dim, length: Dim): void {
  fn.when(i32.isZero(isWithin(index, length)), () => fn.fault(index, length));
}

export function failOnIndex([index, length]: Int32Array): never {
  return failIndex(index, length);
}

type RowNumberArguments = {indices: Address; out: Address; count: number; lengths: number[]};

const emitRowNumbers: Routine<RowNumberArguments> = (fn, {indices, out, count, lengths}) => {
  const coordinate = fn.cursor(indices);
  fn.repeat(count, (row) => {
    const number = lengths.reduce((outer: Dim, length, axis) => {
      const index = fn.let(coordinate.at(axis).loadInt());
      emitIndexCheck(fn, index, length);
      return plus(times(outer, length), index);
    }, 0);
    out.at(row).storeInt(number);
    coordinate.advance(lengths.length);
  });
};

/** For each coordinate, the number of the row that it names. One of a single axis is that already, and is not checked. */
export function rowNumbers(launcher: Launcher, indices: Address, {count, lengths}: IndexedRows): Address {
  if (lengths.length === 1 || count === 0) return indices;
  const out = launcher.scratch(count);
  launcher.launch(emitRowNumbers, undefined, {indices, out, count, lengths}, {onFault: failOnIndex});
  return out;
}

/** The operands are the input, the indices and the output. */
type GatherArguments = {operands: Address[]; walk: Walk; steps: number[]; length: number; inner: number};

const emitGather: Routine<GatherArguments> = (fn, {operands, walk, steps, length, inner}) => {
  emitWalk(fn, walk, operands, steps, (cursors, count) => {
    const [plane, indices, out] = cursors;
    const copyRows = (width: Dim) => (): void =>
      fn.repeat(count, () => {
        const index = fn.let(indices.loadInt());
        emitIndexCheck(fn, index, length);
        emitRunCopy(fn, fn.cursor(plane.at(times(index, width))), out, width);
        cursors.forEach((cursor, which) => cursor.advance(steps[which]));
      });
    fn.when(isEqual(inner, 1), copyRows(1), copyRows(inner));
  });
};

export function gather(
  launcher: Launcher,
  x: Address,
  indices: Address,
  {batch, outer, length, inner, count}: Omit<GatherLayout, 'shape'>,
  out: Address,
): void {
  const strides = [
    [outer * length * inner, length * inner, 0],
    [count, 0, 1],
    [outer * count * inner, count * inner, inner],
  ];
  const {walk, steps, tasks} = planWalk([batch, outer, count], strides, inner);
  // The faults of several tasks can mix without harm, since all report one length.
  launcher.launch(
    emitGather,
    undefined,
    {operands: [x, indices, out], walk, steps, length, inner},
    {
      target: widest(launcher.target, (lanes) => lanes <= inner),
      tasks,
      cost: batch * outer * count * (4 * inner + 16),
      onFault: failOnIndex,
    },
  );
}
