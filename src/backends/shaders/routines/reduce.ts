import {withHead} from '../../../compiler/fusion.js';
import {add, div, equal, less, mul, select} from '../../../formulas/expression.js';
import {type Axes, type Lanes, reductionPasses} from '../../../contracts/geometry/lanes.js';
import {evaluate} from '../code/evaluate.js';
import {bitsAs, indexAt, vector} from '../code/nodes.js';
import {perVector} from '../dispatch.js';
import {bitsOf, type Operand, temporary} from '../operand.js';
import {computeChain} from './elementwise.js';
import {finish, writeRows} from './epilogue.js';
import type {Fold} from './folds.js';

/** The most elements that one invocation folds, which bounds both its time and its rounding error. */
const MAX_RUN = 256;

/** A pass that folds `[outer, length, inner]` to `[outer, chunks, inner]`. Chunks interleave, so that neighbours read neighbours. */
interface Pass extends Lanes {
  chunks: number;
}

function passesFor({outer, length, inner}: Lanes): Pass[] {
  if (length <= MAX_RUN) return [{outer, length, inner, chunks: 1}];
  // A long row is read as four columns, which are vectors.
  const spread = inner === 1 && length % 4 === 0 ? 4 : 1;
  const steps = length / spread;
  const chunks = Math.ceil(steps / Math.min(MAX_RUN, Math.sqrt(length)));
  return [
    {outer, length: steps, inner: inner * spread, chunks},
    ...passesFor({outer, length: chunks * spread, inner}),
  ];
}

/** `width` is that of the rows that the epilogue sees. */
function runPass(x: Operand, pass: Pass, fold: Fold, divisor: number, width: number, out: Operand): void {
  const {length, inner, chunks} = pass;
  const [isAligned, initial] = [inner % 4 === 0, bitsOf(fold.initial(x.dtype), x.dtype)];
  const work = {name: `fold ${fold.formula.contract.name}`, steps: length / chunks};
  writeRows(out, {columns: width}, (target, epilogue) => {
    const args = {x, dtype: x.dtype, isAligned, length, inner, chunks, initial, divisor, width, epilogue};
    perVector(target, work, args, (fn, at, seen) => {
      const {x, dtype, isAligned, length, inner, chunks, initial, divisor, width, epilogue} = seen;
      const [plane, chunk, column] = fn.coordinates(isAligned ? at : add(at, vector([0, 1, 2, 3])), [
        chunks,
        inner,
      ]);
      const start = fn.let(indexAt([plane, chunk, column], [length, inner]));
      const total = fn.variable(bitsAs(x.kind, initial), 4);
      fn.range(0, length, chunks, (done) => {
        const next = (isAligned ? x.load : x.element)(add(start, mul(done, inner)));
        const folded = evaluate(fn, fold.formula.build({a: total, b: next}, dtype));
        total.set(select(less(add(chunk, done), length), folded, total));
      });
      if (x.kind === 'float') total.set(select(equal(divisor, 1), total, div(total, divisor)));
      return finish(fn, epilogue, fn.coordinates(at, [width]), total);
    });
  });
}

/** Folds some axes away, and with `isMean` divides by their size. It applies `out.epilogue`. */
export function reduce(x: Operand, axes: Axes, fold: Fold, out: Operand, isMean = false): void {
  const passes = reductionPasses(x.shape, axes).flatMap(passesFor);
  const columns = out.shape.at(-1) ?? 1;
  passes.reduce((source, pass, index) => {
    const isLast = index === passes.length - 1;
    const divisor = isLast && isMean ? x.block.size / out.block.size : 1;
    const isDirect = isLast && (!out.epilogue || columns % 4 === 0);
    const result = isDirect
      ? out
      : temporary(isLast ? out.shape : [pass.outer, pass.chunks, pass.inner], x.dtype);
    runPass(source, pass, fold, divisor, isDirect && out.epilogue ? columns : 4, result);
    if (isLast && !isDirect) computeChain(withHead(result, out.epilogue), out);
    return result;
  }, x);
}
