// ArgMax and ArgMin.
import {lanesAlong} from '../../../contracts/geometry/lanes.js';
import {lesser, minus, plus, times} from '../../../codegen/dims.js';
import type {FunctionBuilder} from '../../../codegen/function-builder.js';
import {bits, familyOf, i32, ints, masks} from '../../../codegen/instructions.js';
import type {Dim, Expr} from '../../../codegen/ir.js';
import type {Pointer} from '../../../codegen/pointer.js';
import type {Address, Launcher, Operand, Routine} from '../launch.js';
import type {Fold} from './folds.js';
import {partSize} from './parts.js';
import {forEachColumnGroup, forEachRow, longRow, planRows, type RowBlocks} from './rows.js';

const COLUMN_BLOCK = 256;

function isSame(a: Expr, b: Expr): Expr {
  return familyOf(a).equal(a, b);
}

/** Finds the best value of a row and then its first place, which is quicker than carrying indices along. */
function locateInRow(fn: FunctionBuilder, choice: Fold, row: Pointer, length: Dim): Dim {
  const best = longRow(fn, [row], length).fold(choice, ([slot]) => slot.load());
  const place = fn.variable(0);
  fn.when(i32.isZero(masks.any(isSame(best, choice.initial(fn)))), () => {
    const last = fn.let(minus(length, fn.lanes));
    const matches = fn.variable(0);
    place.set(-fn.lanes);
    fn.doWhile(() => {
      place.set(lesser(plus(place, fn.lanes), last));
      matches.set(masks.toBits(isSame(best, row.at(place).load())));
    }, i32.isZero(matches));
    place.set(plus(place, i32.trailingZeros(matches)));
  });
  return place;
}

/** Follows one lane in each lane of some vectors, `step` elements at a time. */
function locateAcross(
  fn: FunctionBuilder,
  choice: Fold,
  start: Pointer,
  length: Dim,
  step: Dim,
  widths: Dim[],
  stride: Dim,
): Expr[] {
  const from = fn.cursor(start);
  const bests = widths.map(() => fn.variable(choice.initial(fn)));
  const places = widths.map(() => fn.variable(fn.ints(0)));
  const place = fn.variable(fn.ints(0));
  fn.sweep(from, length, step, () => {
    widths.forEach((lanes, index) => {
      const next = fn.let(choice.combine(bests[index], from.at(index * fn.lanes).load(lanes, stride)));
      // Places only grow, so the greater of the two is the newer.
      places[index].set(ints.max(places[index], bits.drop(place, isSame(next, bests[index]))));
      bests[index].set(next);
    });
    place.set(ints.add(place, fn.ints(1)));
  });
  return places;
}

const emitRows: Routine<{x: Address; out: Address; blocks: RowBlocks}, Fold> = (
  fn,
  {x, out, blocks},
  choice,
) => {
  const {length} = blocks;
  x = x.as(choice.encoding);
  fn.tasks((task) =>
    forEachRow(
      fn,
      blocks,
      task,
      (row) => out.at(row).storeInt(locateInRow(fn, choice, fn.cursor(x.at(times(row, length))), length)),
      (row, lanes) =>
        out
          .at(row)
          .store(locateAcross(fn, choice, x.at(times(row, length)), length, 1, [lanes], length)[0], lanes),
    ),
  );
};

type ColumnArguments = {x: Address; out: Address; length: number; inner: number; blocks: number};

const emitColumns: Routine<ColumnArguments, Fold> = (fn, {x, out, length, inner, blocks}, choice) => {
  fn.tasks((task) => {
    const [plane, block] = fn.coordinates(task, [0, blocks]);
    const first = fn.let(times(block, COLUMN_BLOCK));
    const source = fn.cursor(x.as(choice.encoding).at(plus(times(plane, length, inner), first)));
    const target = fn.cursor(out.at(plus(times(plane, inner), first)));
    forEachColumnGroup(fn, partSize(fn, inner, first, COLUMN_BLOCK), (column, widths) =>
      locateAcross(fn, choice, source.at(column), length, inner, widths, 1).forEach((places, index) =>
        target
          .at(column)
          .at(index * fn.lanes)
          .store(places, widths[index]),
      ),
    );
  });
};

/** Writes the first place in each lane of the element that `choice` picks. That fold gives one of its operands, and passes over NaN. */
export function locate(launcher: Launcher, x: Operand, axis: number, choice: Fold, out: Operand): void {
  const {outer, length, inner} = lanesAlong(x.shape, axis);
  const cost = 4 * outer * length * inner;
  if (inner === 1) {
    const {blocks, tasks, target} = planRows(launcher, outer, length);
    launcher.launch(emitRows, choice, {x, out, blocks}, {target, tasks, cost});
  } else {
    const blocks = Math.ceil(inner / COLUMN_BLOCK);
    launcher.launch(emitColumns, choice, {x, out, length, inner, blocks}, {tasks: outer * blocks, cost});
  }
}
