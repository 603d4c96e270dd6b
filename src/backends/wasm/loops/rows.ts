// Loops over the rows or the columns of a matrix, for the kernels that work along one axis.
import {isLess, minus, modulo, plus, times} from '../../../codegen/dims.js';
import type {FunctionBuilder} from '../../../codegen/function-builder.js';
import {bits, ints} from '../../../codegen/instructions.js';
import type {Dim, Expr} from '../../../codegen/ir.js';
import {laneNumbers, shuffle} from '../../../codegen/lanes.js';
import type {Local, Pointer} from '../../../codegen/pointer.js';
import type {Target} from '../../../codegen/target.js';
import type {Launcher} from '../launch.js';
import type {Fold} from './folds.js';
import {partSize} from './parts.js';
import {TASK_SIZE} from './walk.js';
import {widest} from './widths.js';

/** The vectors of one step, which hide the latency of an addition and fill a cache line or more. */
const UNROLL = 4;

/** Shorter rows lie one in each lane. */
const LONG_ROW = 16;

/** A long row is folded in blocks of this many elements, which keeps the error of a sum small. */
const BLOCK = 1024;

/** One vector's worth of an operand. */
export interface Slot {
  load(): Expr;
  store(value: Expr): void;
}

/** One row, or one in each lane. Callbacks get a slot of each operand, and are emitted several times. */
export interface Row {
  forEach(visit: (slots: Slot[]) => void): void;
  /** The fold of a term over the row, in every lane that stands for that row. */
  fold(fold: Fold, term: (slots: Slot[]) => Expr, unroll?: number): Expr;
}

function slotsAt(operands: Pointer[], offset: Dim, lanes: Dim, stride: Dim = 1): Slot[] {
  return operands.map((operand) => ({
    load: () => operand.at(offset).load(lanes, stride),
    store: (value) => operand.at(offset).store(value, lanes, stride),
  }));
}

export function accumulate(fn: FunctionBuilder, {combine}: Fold, total: Local, value: Expr): void {
  total.set(combine(total, fn.let(value)));
}

/** `count` consecutive elements of each operand. */
export function longRow(fn: FunctionBuilder, operands: Pointer[], count: Dim): Row {
  const foldBlock = (
    fold: Fold,
    term: (slots: Slot[]) => Expr,
    unroll: number,
    start: Dim,
    size: Dim,
  ): Expr => {
    const cursors = operands.map((operand) => fn.cursor(operand.at(start)));
    const totals = Array.from({length: unroll}, () => fn.variable(fold.initial(fn)));
    const rest = unroll > 1 ? fn.let(modulo(size, unroll * fn.lanes)) : size;
    if (unroll > 1) {
      fn.range(0, minus(size, rest), unroll * fn.lanes, () => {
        totals.forEach((total, index) =>
          accumulate(fn, fold, total, term(slotsAt(cursors, index * fn.lanes, fn.lanes))),
        );
        for (const cursor of cursors) cursor.advance(unroll * fn.lanes);
      });
    }
    fn.vectors(rest, (first, lanes) => {
      const value = term(slotsAt(cursors, first, lanes));
      const isReal = ints.less(laneNumbers(fn), ints.splat(lanes));
      accumulate(
        fn,
        fold,
        totals[0],
        lanes === fn.lanes ? value : bits.select(value, fold.initial(fn), isReal),
      );
    });
    for (const total of totals.slice(1)) accumulate(fn, fold, totals[0], total);
    return totals[0];
  };
  return {
    forEach: (visit) => fn.vectors(count, (first, lanes) => visit(slotsAt(operands, first, lanes))),
    fold(fold, term, unroll = UNROLL): Expr {
      const total = fn.variable(fold.initial(fn));
      fn.range(0, count, BLOCK, (start) => {
        const size = typeof count === 'number' && count < BLOCK ? count : partSize(fn, count, start, BLOCK);
        accumulate(fn, fold, total, foldBlock(fold, term, unroll, start, size));
      });
      for (let apart = fn.lanes / 2; apart >= 1; apart /= 2)
        accumulate(
          fn,
          fold,
          total,
          shuffle(fn, total, total, (lane) => lane ^ apart),
        );
      return total;
    },
  };
}

/** `lanes` consecutive rows of `length` elements. */
export function shortRows(fn: FunctionBuilder, operands: Pointer[], length: Dim, lanes: Dim): Row {
  const forEach: Row['forEach'] = (visit) =>
    fn.repeat(length, (step) => visit(slotsAt(operands, step, lanes, length)));
  return {
    forEach,
    fold(fold, term): Expr {
      const total = fn.variable(fold.initial(fn));
      forEach((slots) => accumulate(fn, fold, total, term(slots)));
      return total;
    },
  };
}

/** Rows cut into tasks. */
export type RowBlocks = {rows: number; length: number; rowsPerTask: number};

export function planRows(
  {target}: Launcher,
  rows: number,
  length: number,
): {blocks: RowBlocks; tasks: number; target: Target} {
  const wanted = Math.ceil(TASK_SIZE / Math.max(length, 1));
  const rowsPerTask = Math.min(rows, wanted);
  return {
    blocks: {rows, length, rowsPerTask},
    tasks: Math.ceil(rows / rowsPerTask),
    target: widest(target, (lanes) => length >= Math.max(LONG_ROW, 2 * lanes)),
  };
}

/** Visits the rows of one task: each long one by its index, and short ones, one in each lane, by the index of the first. */
export function forEachRow(
  fn: FunctionBuilder,
  {rows, length, rowsPerTask}: Record<keyof RowBlocks, Dim>,
  task: Dim,
  visitLong: (row: Dim) => void,
  visitShort: (row: Dim, lanes: Dim) => void,
): void {
  const first = fn.let(times(task, rowsPerTask));
  const count = partSize(fn, rows, first, rowsPerTask);
  fn.when(
    isLess(length, LONG_ROW),
    () => fn.vectors(count, (row, lanes) => visitShort(fn.let(plus(first, row)), lanes)),
    () => fn.repeat(count, (row) => visitLong(fn.let(plus(first, row)))),
  );
}

/** Covers `count` columns with groups of vectors. `widths` has the lanes of each vector in the group. */
export function forEachColumnGroup(
  fn: FunctionBuilder,
  count: Dim,
  visit: (first: Dim, widths: Dim[]) => void,
): void {
  fn.groups(count, UNROLL * fn.lanes, (first, size) => {
    if (size === UNROLL * fn.lanes) visit(first, new Array<Dim>(UNROLL).fill(fn.lanes));
    else fn.vectors(size, (offset, lanes) => visit(fn.let(plus(first, offset)), [lanes]));
  });
}
