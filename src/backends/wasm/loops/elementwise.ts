import {type Chain, chainFormulas, chainKey, type Reference} from '../../../compiler/fusion.js';
import {broadcastStrides, sizeOf} from '../../../core/shapes.js';
import {times} from '../../../codegen/dims.js';
import type {Expr} from '../../../codegen/ir.js';
import {Pointer} from '../../../codegen/pointer.js';
import {renderFormulas} from '../../../codegen/render-formula.js';
import type {Address, Float, Launcher, Operand, Routine} from '../launch.js';
import {emitWalk, planWalk, type Walk} from './walk.js';
import {targetForRuns} from './widths.js';

type ChainArguments = {sources: (Address | Float)[]; outputs: Address[]; walk: Walk};

interface ChainVariant {
  key: string;
  chain: Chain<Operand>;
  results: Reference[];
  /** For each source and then each output: 1, or 0 where one element serves a whole run. */
  steps: number[];
}

const emitChain: Routine<ChainArguments, ChainVariant> = (
  fn,
  {sources, outputs, walk},
  {chain, results, steps},
) => {
  const formulas = chainFormulas(chain, results);
  // A float has no address, and the cursor that stands in for it is never read.
  const pointers = [...sources.map((source) => (source instanceof Pointer ? source : fn.args)), ...outputs];
  emitWalk(fn, walk, pointers, steps, (cursors, count) => {
    const fixed = sources.map((source, index): Expr | undefined =>
      source instanceof Pointer ? (steps[index] ? undefined : fn.let(cursors[index].loadSplat())) : source,
    );
    fn.vectors(count, (_, lanes) => {
      const values = renderFormulas(
        fn,
        formulas,
        (index) => fixed[index] ?? fn.let(cursors[index].load(lanes)),
      );
      values.forEach((value, index) => cursors[sources.length + index].store(value, lanes));
      cursors.forEach((cursor, index) => cursor.advance(times(fn.lanes, steps[index])));
    });
  });
};

/** Computes a chain in one loop, and stores some of its results. The outputs have one shape, to which the sources broadcast. */
export function runChain(
  launcher: Launcher,
  chain: Chain<Operand>,
  results: Reference[],
  outputs: Operand[],
): void {
  const {sources} = chain;
  const {shape} = outputs[0];
  const size = sizeOf(shape);
  const sizes = sources.map((source) => ('shape' in source ? sizeOf(source.shape) : 1));
  const isFlat = sizes.every((each) => each === size || each === 1);
  const strides = isFlat
    ? [...sizes.map((each) => [each === size && size > 1 ? 1 : 0]), ...outputs.map(() => [1])]
    : [...sources, ...outputs].map((each) =>
        broadcastStrides('shape' in each ? each.shape : [], shape.length),
      );
  const {walk, steps, tasks} = planWalk(isFlat ? [size] : shape, strides);
  const key = `${chainKey(chain)} ${results} ${steps}`;
  launcher.launch(
    emitChain,
    {key, chain, results, steps},
    {sources, outputs, walk},
    {target: targetForRuns(launcher.target, walk.run), tasks, cost: size * (3 + 3 * chain.steps.length)},
  );
}
