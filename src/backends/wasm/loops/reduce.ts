import {sizeOf} from '../../../core/shapes.js';
import {type Axes, type Lanes, reductionPasses} from '../../../contracts/geometry/lanes.js';
import {greater, isLess, minus, plus, times} from '../../../codegen/dims.js';
import type {FunctionBuilder} from '../../../codegen/function-builder.js';
import {floats} from '../../../codegen/instructions.js';
import type {Dim, Expr} from '../../../codegen/ir.js';
import type {Address, Float, Launcher, Operand, Routine} from '../launch.js';
import type {Fold} from './folds.js';
import {partSize} from './parts.js';
import {
  accumulate,
  forEachColumnGroup,
  forEachRow,
  longRow,
  planRows,
  type Row,
  type RowBlocks,
  shortRows,
} from './rows.js';
import {targetForRuns} from './widths.js';

// A long lane is cut into pieces, whose totals are reduced in turn. Sums stay accurate, and threads share the work.
const ROW_PIECE = 16384;
const COLUMN_PIECE = 1024;

/** The columns of one task, and the rows that it folds in registers before it goes on to the next columns. */
const COLUMN_BLOCK = 1024;
const BAND = 8;

type Common = {x: Address; out: Address; pieces: number; divisor: Float | undefined};

function divided(total: Expr, divisor: Expr | undefined): Expr {
  return divisor ? floats.div(total, divisor) : total;
}

const emitRows: Routine<Common & {blocks: RowBlocks; piece: number}, Fold> = (
  fn,
  {x, out, pieces, divisor, blocks, piece},
  fold,
) => {
  const {length} = blocks;
  x = x.as(fold.encoding);
  const totalOf = (row: Row): Expr =>
    divided(
      row.fold(fold, ([slot]) => slot.load()),
      divisor,
    );
  fn.tasks((task) => {
    const [block, part] = fn.coordinates(task, [0, pieces]);
    const start = fn.let(times(part, piece));
    const count = pieces === 1 ? length : partSize(fn, length, start, piece);
    forEachRow(
      fn,
      blocks,
      block,
      (row) =>
        out
          .at(plus(times(row, pieces), part))
          .store(totalOf(longRow(fn, [fn.cursor(x.at(plus(times(row, length), start)))], count)), 1),
      (row, lanes) =>
        out
          .at(row)
          .store(totalOf(shortRows(fn, [fn.cursor(x.at(times(row, length)))], length, lanes)), lanes),
    );
  });
};

/** The size of one of the `parts` parts of `total`. */
function sizeOfPart(fn: FunctionBuilder, total: Dim, parts: Dim, first: Dim, size: number): Dim {
  return parts === 1 ? total : partSize(fn, total, first, size);
}

type ColumnArguments = Common & {length: number; inner: number; blocks: number};

const emitColumns: Routine<ColumnArguments, Fold> = (
  fn,
  {x, out, pieces, divisor, length, inner, blocks},
  fold,
) => {
  [x, out] = [x.as(fold.encoding), out.as(fold.encoding)];
  fn.tasks((task) => {
    const [plane, part, block] = fn.coordinates(task, [0, pieces, blocks]);
    const [firstRow, firstColumn] = [fn.let(times(part, COLUMN_PIECE)), fn.let(times(block, COLUMN_BLOCK))];
    const rows = sizeOfPart(fn, length, pieces, firstRow, COLUMN_PIECE);
    const columns = sizeOfPart(fn, inner, blocks, firstColumn, COLUMN_BLOCK);
    const source = fn.cursor(x.at(plus(times(plus(times(plane, length), firstRow), inner), firstColumn)));
    const target = fn.cursor(out.at(plus(times(plus(times(plane, pieces), part), inner), firstColumn)));
    // Even a lane of no elements has one band, which stores the initial value.
    fn.range(0, greater(rows, 1), BAND, (band) => {
      const height = partSize(fn, rows, band, BAND);
      forEachColumnGroup(fn, columns, (column, widths) => {
        const from = fn.cursor(source.at(column));
        const totals = widths.map(() => fn.variable(fold.initial(fn)));
        const to = widths.map((_, index) => target.at(column).at(index * fn.lanes));
        fn.sweep(from, height, inner, () =>
          totals.forEach((total, index) =>
            accumulate(fn, fold, total, from.at(index * fn.lanes).load(widths[index])),
          ),
        );
        fn.when(band, () =>
          totals.forEach((total, index) => accumulate(fn, fold, total, to[index].load(widths[index]))),
        );
        if (divisor)
          fn.when(isLess(minus(rows, band), BAND + 1), () =>
            totals.forEach((total) => total.set(divided(total, divisor))),
          );
        totals.forEach((total, index) => to[index].store(total, widths[index]));
      });
      source.advance(times(BAND, inner));
    });
  });
};

function reduceLanes(
  launcher: Launcher,
  x: Address,
  {outer, length, inner}: Lanes,
  fold: Fold,
  result: Address,
  divideBy?: number,
): void {
  const pieces = Math.max(1, Math.ceil(length / (inner === 1 ? ROW_PIECE : COLUMN_PIECE)));
  const out = pieces > 1 ? launcher.scratch(outer * pieces * inner) : result;
  const divisor = divideBy === undefined ? undefined : {float: pieces > 1 ? 1 : divideBy};
  const cost = 2 * outer * length * inner;
  if (inner === 1) {
    const {blocks, tasks, target} = planRows(launcher, outer, length);
    launcher.launch(
      emitRows,
      fold,
      {x, out, pieces, divisor, blocks, piece: ROW_PIECE},
      {target, tasks: tasks * pieces, cost},
    );
  } else {
    const blocks = Math.ceil(inner / COLUMN_BLOCK);
    launcher.launch(
      emitColumns,
      fold,
      {x, out, pieces, divisor, length, inner, blocks},
      {target: targetForRuns(launcher.target, inner), tasks: outer * pieces * blocks, cost},
    );
  }
  if (pieces > 1) reduceLanes(launcher, out, {outer, length: pieces, inner}, fold, result, divideBy);
}

/** Folds `axes` away. With `isMean`, the totals are divided by the number of elements in each. */
export function reduce(
  launcher: Launcher,
  x: Operand,
  axes: Axes,
  fold: Fold,
  out: Operand,
  isMean = false,
): void {
  const passes =
    sizeOf(x.shape) > 0 ? reductionPasses(x.shape, axes) : [{outer: sizeOf(out.shape), length: 0, inner: 1}];
  let source: Address = x;
  passes.forEach((lanes, index) => {
    const target = index === passes.length - 1 ? out : launcher.scratch(lanes.outer * lanes.inner);
    reduceLanes(launcher, source, lanes, fold, target, isMean ? lanes.length : undefined);
    source = target;
  });
}
