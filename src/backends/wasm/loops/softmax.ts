import {quickExp} from '../../../formulas/functions/exponential.js';
import {log} from '../../../formulas/functions/logarithm.js';
import {type Expression, input} from '../../../formulas/expression.js';
import {lanesAlong} from '../../../kernels/geometry/lanes.js';
import {times} from '../code/dims.js';
import type {FunctionBuilder} from '../code/function-builder.js';
import {type Dim, type Expr, f32x4} from '../code/instructions.js';
import type {Pointer} from '../code/pointer.js';
import {renderFormulas} from '../code/render-formula.js';
import {type Address, launch, type Operand, type Routine} from '../launch.js';
import {greatestFold, sumFold} from './folds.js';
import {forEachRow, longRow, planRows, type Row, type RowBlocks, shortRows} from './lanes.js';

/** Normalizes one row of the logits, the first operand, into the second. */
export type Normalizer = {key: string; emit(fn: FunctionBuilder, row: Row, greatest: Expr): void};

function apply(fn: FunctionBuilder, formula: (x: Expression) => Expression, value: Expr): Expr {
  const operand = fn.let(value);
  return renderFormulas(fn, [formula(input(0, 'float'))], () => operand)[0];
}

export const probabilities: Normalizer = {
  key: 'softmax',
  emit(fn, row, greatest) {
    const total = row.fold(
      sumFold('float32'),
      ([logit, out]) => {
        const weight = apply(fn, quickExp, f32x4.sub(logit.load(), greatest));
        out.store(weight);
        return weight;
      },
      1,
    );
    const scale = fn.let(f32x4.div(fn.floats(1), total));
    row.forEach(([, out]) => out.store(f32x4.mul(out.load(), scale)));
  },
};

export const logProbabilities: Normalizer = {
  key: 'logSoftmax',
  emit(fn, row, greatest) {
    const total = row.fold(
      sumFold('float32'),
      ([logit]) => apply(fn, quickExp, f32x4.sub(logit.load(), greatest)),
      1,
    );
    const shift = apply(fn, log, total);
    row.forEach(([logit, out]) => out.store(f32x4.sub(f32x4.sub(logit.load(), greatest), shift)));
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
export function normalize(logits: Operand, normalizer: Normalizer, out: Operand): void {
  const {outer, length} = lanesAlong(logits.shape, -1);
  const {blocks, tasks} = planRows(outer, length);
  launch(emitRows, normalizer, {ends: [logits, out], blocks}, {tasks, cost: 24 * outer * length});
}
