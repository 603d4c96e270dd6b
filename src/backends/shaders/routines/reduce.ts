import {withHead} from '../../../compiler/fusion.js';
import type {DataType} from '../../../core/dtypes.js';
import {type Formula, input, kindOf} from '../../../formulas/expression.js';
import {type Axes, type Lanes, reductionPasses} from '../../../kernels/geometry/lanes.js';
import {renderFormula} from '../code/render-formula.js';
import {bitsOf, type Fragment, type Operand, perVector, temporary} from '../dispatch.js';
import {computeChain} from './elementwise.js';
import {writeRows} from './epilogue.js';

/** How elements combine, and the result for none. */
export interface Fold {
  formula: Formula;
  initial(dtype: DataType): number;
}

/** The most elements that one invocation folds, which bounds both its time and its rounding error. */
const MAX_RUN = 256;

/** `ivec4 combine(ivec4 a, ivec4 b)`, on the bits of that dtype. */
export function combineSource({formula}: Fold, dtype: DataType): string {
  const [a, b] = [0, 1].map((index) => input(index, kindOf(dtype)));
  return `ivec4 combine(ivec4 a, ivec4 b) {\n${renderFormula(formula.build({a, b}, dtype), ['a', 'b'])}\n}\n`;
}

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

function foldFragment(
  x: Operand,
  {length, inner, chunks}: Pass,
  fold: Fold,
  divisor: number,
  width: number,
): Fragment {
  const isAligned = inner % 4 === 0;
  const source = `${combineSource(fold, x.dtype)}
    ivec4 vector(int at) {
      ${isAligned ? 'int index = at;' : 'ivec4 index = at + ivec4(0, 1, 2, 3);'}
      Index line = index / inner;
      Index plane = line / chunks;
      Index chunk = line - plane * chunks;
      Index start = (plane * steps + chunk - line) * inner + index;
      ivec4 total = ivec4(initial);
      for (int done = 0; done < steps; done += chunks) {
        ivec4 next = x${isAligned ? 'Ints' : 'Gather'}(start + done * inner);
        total = select(total, combine(total, next), lessThan(ivec4(chunk + done), ivec4(steps)));
      }
      ${x.dtype === 'float32' ? 'total = select(total, bitsOf(fromBits(total) / float(divisor)), divisor != 1);' : ''}
      return finish(at / width, at % width, total);
    }`.replace(/\bIndex\b/g, isAligned ? 'int' : 'ivec4');
  const initial = bitsOf(fold.initial(x.dtype), x.dtype);
  return {source, inputs: {x: x.block}, uniforms: {steps: length, inner, chunks, initial, divisor, width}};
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
    const width = isDirect && out.epilogue ? columns : 4;
    writeRows(result, {columns: width}, (target, finish) =>
      perVector(finish(foldFragment(source, pass, fold, divisor, width)), target),
    );
    if (isLast && !isDirect) computeChain(withHead(result, out.epilogue), out);
    return result;
  }, x);
}
