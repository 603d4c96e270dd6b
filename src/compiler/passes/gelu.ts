import type {Program} from '../../core/program.js';
import {sizeOf} from '../../core/shapes.js';
import {Gelu} from '../../contracts/transformer.js';
import {call, canGain, either, named, near, type Pattern, product, sum} from '../patterns.js';
import {rewrite} from '../rewrite.js';

function geluPattern(): Pattern {
  const [x, half] = [named('x'), near(0.5)];
  const overRootOfTwo = (y: Pattern, sign = 1): Pattern =>
    either(product(y, near(sign * Math.SQRT1_2)), call('RealDiv', y, near(sign * Math.SQRT2)));
  const erf = call('Erf', overRootOfTwo(x));
  const twice = either(
    sum(erf, near(1)),
    call('Erfc', either(overRootOfTwo(x, -1), overRootOfTwo(call('Neg', x)))),
  );
  return either(
    product(product(x, twice), half),
    product(either(product(x, half), call('RealDiv', x, near(2))), twice),
    product(x, either(product(twice, half), sum(product(erf, half), half))),
  );
}

/** Turns `x * (1 + erf(x / √2)) / 2`, however its factors are grouped, into one call. */
export function findGelu(program: Program): Program {
  if (!canGain(program, ['Erf', 'Erfc'], Gelu)) return program;
  const pattern = geluPattern();
  return rewrite(program, ({kernelName, outputs: [out]}, editor) => {
    const [{x} = {}] = kernelName === 'Multiply' ? pattern(out, {}, editor) : [];
    if (x && sizeOf(x.shape) === sizeOf(out.shape))
      editor.replace(out, editor.reshape(editor.add(Gelu.name, {x: editor.viewedBy(x)}, {})[0], out.shape));
  });
}
