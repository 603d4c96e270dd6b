import type {Program, Value} from '../../core/program.js';
import {sameShape} from '../../core/shapes.js';
import {RotaryEmbedding} from '../../contracts/transformer.js';
import {operandsOf} from '../calls.js';
import {call, canGain, madeBy, named, type Pattern, product, such, sum} from '../patterns.js';
import {rewrite} from '../rewrite.js';

/** The lower or the upper half of the last axis of `x`. */
function halfOf(x: Pattern, side: number): Pattern {
  return (value, found, editor) => {
    const cut = madeBy(value, editor, 'Slice', 'SplitV');
    const {shape} = found.out;
    const half = (shape.at(-1) as number) / 2;
    if (!cut || ![value, ...cut.outputs].every((part) => sameShape(part.shape, shape.with(-1, half))))
      return [];
    const {begin} = cut.attrs as {begin?: number[]};
    const start = begin ? begin.at(-1) : half * cut.outputs.indexOf(editor.viewedBy(value));
    return start === side * half ? x(operandsOf(cut)[0], found, editor) : [];
  };
}

/** Turns `x * cos + concat(-high, low) * sin`, of the halves of `x`, into one call. */
export function findRotary(program: Program): Program {
  if (!canGain(program, ['Neg'], RotaryEmbedding)) return program;
  const whole = (pattern: Pattern): Pattern => such(({shape}, {out}) => sameShape(shape, out.shape), pattern);
  const table = (name: string): Pattern =>
    such(({shape, dtype}, {out}) => shape.at(-1) === out.shape.at(-1) && dtype === 'float32', named(name));
  const x = whole(named('x'));
  const swapped = call('Concat', call('Neg', halfOf(x, 1)), halfOf(x, 0));
  const turned: Pattern = (value, found, editor) =>
    sameShape(editor.viewedBy(value).shape, found.out.shape) ? whole(swapped)(value, found, editor) : [];
  const pattern = sum(whole(product(x, table('cos'))), whole(product(turned, table('sin'))));
  return rewrite(program, ({kernelName, outputs: [out]}, editor) => {
    const [found] = kernelName === 'Add' && out.shape.length > 0 ? pattern(out, {out}, editor) : [];
    if (!found) return;
    const inputs: Record<string, Value> = {x: found.x, cos: found.cos, sin: found.sin};
    editor.replace(out, editor.add(RotaryEmbedding.name, inputs, {})[0]);
  });
}
