// Rows may collide, so each scatter is one task.
import {sizeOf} from '../../../core/shapes.js';
import {isLess, isWithin, plus, times} from '../../../codegen/dims.js';
import type {FunctionBuilder} from '../../../codegen/function-builder.js';
import {bits, floats, i32} from '../../../codegen/instructions.js';
import type {Dim} from '../../../codegen/ir.js';
import type {Pointer} from '../../../codegen/pointer.js';
import type {Address, Launcher, Operand, Routine, Seen} from '../launch.js';
import {fill, wordOf} from './fill.js';
import {type Fold, maximumFold, sumFold} from './folds.js';
import {emitIndexCheck, failOnIndex} from './gather.js';
import {emitRunCopy} from './strided-copy.js';

/** More float rows than this are summed with compensation, since so many could drift. */
const PLAIN_SUM_ROWS = 1024;

/** `count` rows of `inner` elements, `step` apart in `updates`, each of which goes to one of `length` rows. */
export type Scatter = {
  updates: Address;
  numbers: Address;
  count: number;
  inner: number;
  step: number;
  length: number;
};

function forEachUpdate(
  fn: FunctionBuilder,
  {updates, numbers, count, inner, step, length}: Seen<Scatter>,
  skipsNegative: Dim,
  visit: (update: Pointer, offset: Dim) => void,
): void {
  const update = fn.cursor(updates);
  fn.repeat(count, (row) => {
    const number = fn.let(numbers.at(row).loadInt());
    fn.when(i32.isZero(i32.and(skipsNegative, isLess(number, 0))), () => {
      emitIndexCheck(fn, number, length);
      visit(update, fn.let(times(number, inner)));
    });
    update.advance(step);
  });
}

const emitWrite: Routine<{rows: Scatter; out: Address}> = (fn, {rows, out}) =>
  forEachUpdate(fn, rows, 0, (update, offset) =>
    emitRunCopy(fn, update, fn.cursor(out.at(offset)), rows.inner),
  );

/** Writes rows over those of `out`. */
export function scatterWrite(launcher: Launcher, rows: Scatter, out: Operand): void {
  if (rows.count > 0) launcher.launch(emitWrite, undefined, {rows, out}, {onFault: failOnIndex});
}

type SumArguments = {
  rows: Scatter;
  out: Address;
  errors: Address;
  compensates: number;
  skipsNegative: number;
};

const emitSum: Routine<SumArguments, Fold> = (
  fn,
  {rows, out, errors, compensates, skipsNegative},
  {encoding, combine},
) =>
  forEachUpdate(fn, rows, skipsNegative, (update, offset) => {
    const [sums, lost] = [fn.cursor(out.at(offset)), fn.cursor(errors.at(offset))];
    const plain = (first: Dim, lanes: Dim): void => {
      const [sum, term] = [sums, update].map((row) => row.as(encoding).at(first));
      sum.store(combine(sum.load(lanes), term.load(lanes)), lanes);
    };
    const kahan = (first: Dim, lanes: Dim): void => {
      const before = fn.let(sums.at(first).load(lanes));
      const term = fn.let(floats.sub(update.at(first).load(lanes), lost.at(first).load(lanes)));
      const after = fn.let(floats.add(before, term));
      const error = fn.let(floats.sub(floats.sub(after, before), term));
      sums.at(first).store(after, lanes);
      // An infinite sum has no error to carry, and carrying one would make it NaN.
      lost.at(first).store(bits.keep(error, floats.less(floats.abs(error), fn.floats(Infinity))), lanes);
    };
    fn.when(
      compensates,
      () => fn.vectors(rows.inner, kahan),
      () => fn.vectors(rows.inner, plain),
    );
  });

/** Makes each row of `out` the sum of the rows that go to it. */
export function scatterSum(launcher: Launcher, rows: Scatter, out: Operand, skipsNegative: boolean): void {
  const {shape, dtype} = out;
  const compensates = dtype === 'float32' && rows.count > PLAIN_SUM_ROWS;
  const errors = compensates ? launcher.scratch(sizeOf(shape)) : out;
  fill(launcher, out, 0);
  if (compensates) fill(launcher, {...errors, shape, dtype}, 0);
  if (rows.count === 0) return;
  const fold = dtype === 'bool' ? maximumFold(dtype) : sumFold(dtype);
  launcher.launch(
    emitSum,
    fold,
    {rows, out, errors, compensates: Number(compensates), skipsNegative: Number(skipsNegative)},
    {onFault: failOnIndex},
  );
}

type MarkArguments = {indices: Address; out: Address; count: number; depth: number; word: number};

const emitMarks: Routine<MarkArguments> = (fn, {indices, out, count, depth, word}) =>
  fn.repeat(count, (row) => {
    const index = fn.let(indices.at(row).loadInt());
    fn.when(isWithin(index, depth), () => out.at(plus(times(row, depth), index)).storeInt(word));
  });

/** Writes a value in each row of `out` at that row's index, if the row has it. */
export function markRows(launcher: Launcher, indices: Operand, value: number, out: Operand): void {
  launcher.launch(emitMarks, undefined, {
    indices,
    out,
    count: sizeOf(indices.shape),
    depth: out.shape[out.shape.length - 1],
    word: wordOf(value, out.dtype),
  });
}
