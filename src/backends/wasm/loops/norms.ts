import type {Each} from '../../../core/contract.js';
import {lanesAlong} from '../../../contracts/geometry/lanes.js';
import type {NormInputs} from '../../../contracts/transformer.js';
import {plus, times} from '../../../codegen/dims.js';
import {floats, ints} from '../../../codegen/instructions.js';
import type {Expr} from '../../../codegen/ir.js';
import type {Address, Float, Launcher, Operand, Routine} from '../launch.js';
import {
  computeWithEpilogue,
  emitEpilogue,
  type EpilogueSources,
  type EpilogueVariant,
  planEpilogue,
} from './epilogue.js';
import {sumFold} from './folds.js';
import {partSize} from './parts.js';
import {longRow, planRows, type RowBlocks} from './rows.js';

type NormArguments = Each<NormInputs, Address> & {
  out: Address;
  sources: EpilogueSources;
  epsilon: Float;
  blocks: RowBlocks;
};

const emitNorm: Routine<NormArguments, {centers: boolean; epilogue: EpilogueVariant}> = (
  fn,
  {x, scale, offset, out, sources, epsilon, blocks: {rows, length, rowsPerTask}},
  {centers, epilogue},
) => {
  const siteAt = emitEpilogue(fn, sources, epilogue);
  const count = fn.let(floats.fromInts(ints.splat(length)));
  fn.tasks((task) => {
    const firstRow = fn.let(times(task, rowsPerTask));
    fn.repeat(partSize(fn, rows, firstRow, rowsPerTask), (row) => {
      const element = fn.let(times(plus(firstRow, row), length));
      const [from, to] = [x, out].map((each) => fn.cursor(each.at(element)));
      const meanOf = (term: (value: Expr) => Expr): Expr =>
        fn.let(
          floats.div(
            longRow(fn, [from], length).fold(sumFold('float32'), ([slot]) => term(slot.load())),
            count,
          ),
        );
      const mean = centers && meanOf((value) => value);
      const deviation = (value: Expr): Expr => fn.let(mean ? floats.sub(value, mean) : value);
      const variance = meanOf((value) => {
        const held = deviation(value);
        return floats.mul(held, held);
      });
      const factor = fn.let(floats.div(fn.floats(1), floats.sqrt(floats.add(variance, epsilon))));
      const site = siteAt(0, element);
      fn.vectors(length, (first, lanes) => {
        let y = floats.mul(deviation(from.at(first).load(lanes)), factor);
        if (scale) y = floats.mul(y, scale.at(first).load(lanes));
        if (offset) y = floats.add(y, offset.at(first).load(lanes));
        to.at(first).store(site.apply(fn.let(y), first, 0, lanes), lanes);
      });
    });
  });
};

/** RMS norm along the last axis, or with `centers` layer norm. Each row is finished while it is still in the cache. */
export function normalizeRows(
  launcher: Launcher,
  {x, scale, offset}: Each<NormInputs, Operand>,
  epsilon: number,
  centers: boolean,
  out: Operand,
): void {
  const {outer, length} = lanesAlong(x.shape, -1);
  const {blocks, tasks, target} = planRows(launcher, outer, length);
  computeWithEpilogue(launcher, out, true, (result) => {
    const [sources, epilogue] = planEpilogue(result, false);
    launcher.launch(
      emitNorm,
      {centers, epilogue},
      {x, scale, offset, out: result, sources, epsilon: {float: epsilon}, blocks},
      {target, tasks, cost: 12 * outer * length},
    );
  });
}
