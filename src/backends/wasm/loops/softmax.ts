import {log} from '../../../formulas/functions/logarithm.js';
import {input} from '../../../formulas/expression.js';
import {lanesAlong} from '../../../contracts/geometry/lanes.js';
import {times} from '../../../codegen/dims.js';
import type {FunctionBuilder} from '../../../codegen/function-builder.js';
import {cast, floats, ints, multiplyAdd} from '../../../codegen/instructions.js';
import type {Dim, Expr} from '../../../codegen/ir.js';
import type {Pointer} from '../../../codegen/pointer.js';
import {renderFormulas} from '../../../codegen/render-formula.js';
import type {Address, Launcher, Operand, Routine} from '../launch.js';
import {greatestFold, sumFold} from './folds.js';
import {forEachRow, longRow, planRows, type Row, type RowBlocks, shortRows} from './rows.js';

/** Normalizes one row of the logits, the first operand, into the second. */
export type Normalizer = {key: string; emit(fn: FunctionBuilder, row: Row, greatest: Expr): void};

/** Adding this rounds to a whole number, and leaves that number's biased exponent in the low bits. */
const ROUNDER = 0xc00000 + 127;

/**
 * `exp(logit - greatest)`, to about 2e-7 beyond the rounding of that difference, and 0 below -87.7. The general
 * `exp` spends a third more on arguments above 0, and on bits that the difference has lost already.
 */
export function weightOf(fn: FunctionBuilder, logit: Expr, greatest: Expr): Expr {
  const line = (x: Expr, slope: number, intercept: number): Expr =>
    multiplyAdd(x, fn.floats(slope), fn.floats(intercept));
  const x = fn.let(floats.max(floats.sub(logit, greatest), fn.floats(-88)));
  const power = fn.let(line(x, Math.LOG2E, ROUNDER));
  const rest = fn.let(multiplyAdd(floats.sub(power, fn.floats(ROUNDER)), fn.floats(-Math.LN2), x));
  const square = fn.let(floats.mul(rest, rest));
  // A minimax fit, in pairs of terms, which makes a shorter chain than Horner's rule.
  const high = multiplyAdd(line(rest, 0.008290284, 0.0418981), square, line(rest, 0.16667638, 0.49999148));
  const scale = cast(ints.shiftLeft(cast(power, 'ints'), 23), 'floats');
  return fn.let(floats.mul(multiplyAdd(high, square, line(rest, 0.9999997, 1)), scale));
}

export const probabilities: Normalizer = {
  key: 'softmax',
  emit(fn, row, greatest) {
    const total = row.fold(
      sumFold('float32'),
      ([logit, out]) => {
        const weight = weightOf(fn, logit.load(), greatest);
        out.store(weight);
        return weight;
      },
      1,
    );
    const scale = fn.let(floats.div(fn.floats(1), total));
    row.forEach(([, out]) => out.store(floats.mul(out.load(), scale)));
  },
};

export const logProbabilities: Normalizer = {
  key: 'logSoftmax',
  emit(fn, row, greatest) {
    const total = row.fold(sumFold('float32'), ([logit]) => weightOf(fn, logit.load(), greatest), 1);
    const [shift] = renderFormulas(fn, [log(input(0, 'float'))], () => total);
    row.forEach(([logit, out]) => out.store(floats.sub(floats.sub(logit.load(), greatest), shift)));
  },
};

const emitRows: Routine<{ends: Address[]; blocks: RowBlocks}, Normalizer> = (fn, {ends, blocks}, {emit}) => {
  const {length} = blocks;
  const at = (row: Dim): Pointer[] => ends.map((end) => fn.cursor(end.at(times(row, length))));
  // A NaN that the greatest passes over still reaches every result, through the total.
  const emitRow = (row: Row): void =>
    emit(
      fn,
      row,
      row.fold(greatestFold('float32'), ([logit]) => logit.load()),
    );
  fn.tasks((task) =>
    forEachRow(
      fn,
      blocks,
      task,
      (row) => emitRow(longRow(fn, at(row), length)),
      (row, lanes) => emitRow(shortRows(fn, at(row), length, lanes)),
    ),
  );
};

/** Normalizes along the last axis. Each row is finished while it is still in the cache. */
export function normalize(launcher: Launcher, logits: Operand, normalizer: Normalizer, out: Operand): void {
  const {outer, length} = lanesAlong(logits.shape, -1);
  const {blocks, tasks, target} = planRows(launcher, outer, length);
  launcher.launch(
    emitRows,
    normalizer,
    {ends: [logits, out], blocks},
    {target, tasks, cost: 24 * outer * length},
  );
}
