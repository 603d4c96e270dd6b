import {Add} from '../../core/contracts.js';
import type {Program, Value} from '../../core/program.js';
import {parseAxes, sizeOf} from '../../core/shapes.js';
import {LayerNorm, RmsNorm} from '../../contracts/transformer.js';
import {isPerChannel, soleReadersIn} from '../calls.js';
import {
  call,
  canGain,
  either,
  hasRowsOf,
  madeBy,
  named,
  near,
  numberOf,
  type Pattern,
  product,
  such,
  sum,
} from '../patterns.js';
import {rewrite} from '../rewrite.js';

// Each operand of a call that broadcasts is held against the result, `out`.
const whole = (pattern: Pattern): Pattern => such((value, {out}) => hasRowsOf(value, out), pattern);
const perChannel = (name: string): Pattern =>
  such((value, {out}) => isPerChannel(value, out.shape), named(name));
const perRow = (pattern: Pattern): Pattern =>
  such(({shape}, {out}) => shape.at(-1) === 1 && sizeOf(shape) === sizeOf(out.shape.slice(0, -1)), pattern);

function meanOfRows(pattern: Pattern): Pattern {
  const mean = call('Mean', whole(pattern));
  return (value, found, editor) =>
    mean(value, found, editor).filter(() => {
      const {inputs, attrs} = madeBy(value, editor, 'Mean') ?? {};
      const {length} = (inputs as {x: Value}).x.shape;
      return `${parseAxes(attrs?.axis as number[], length)}` === `${length - 1}`;
    });
}

function squared(x: Pattern): Pattern {
  return either(call('Square', x), call('Pow', x, near(2)), call('Multiply', x, x));
}

/** The root of a variance and an epsilon, and the ways to write one over it. */
function rootsOf(squares: Pattern): [root: Pattern, inverse: Pattern] {
  const epsilon = such((value) => (numberOf(value) ?? -1) >= 0, named('epsilon'));
  const spread = named('spread', sum(meanOfRows(squares), epsilon));
  const root = call('Sqrt', spread);
  const inverses = [call('Rsqrt', spread), call('Reciprocal', root), call('RealDiv', near(1), root)];
  return [perRow(root), perRow(either(...inverses, call('Pow', spread, near(-0.5))))];
}

/** The forms of a norm of `x`, each with its kernel. */
function normPatterns(): [string, Pattern][] {
  const x = named('x');
  const mean = perRow(meanOfRows(x));
  const deviation = call('Sub', whole(x), mean);
  const deviations = either(squared(deviation), call('SquaredDifference', whole(x), mean));
  const divided = (y: Pattern, [root, inverse]: Pattern[]): Pattern =>
    either(call('RealDiv', whole(y), root), product(whole(y), inverse));
  // TensorFlow's `batch_normalization` is `x * factor + (offset - mean * factor)`, and Flax also scales the factor first.
  const factor = whole(named('factor', product(rootsOf(deviations)[1], perChannel('scale'))));
  const shift = call('Sub', perChannel('offset'), whole(product(mean, factor)));
  return [
    [LayerNorm.name, divided(deviation, rootsOf(deviations))],
    [LayerNorm.name, either(sum(product(whole(x), factor), whole(shift)), product(whole(deviation), factor))],
    [RmsNorm.name, divided(x, rootsOf(squared(x)))],
  ];
}

/** Turns the calls that spell out a layer norm or an RMS norm into one. Its scale and offset then become its epilogue. */
export function findNorms(program: Program): Program {
  if (!canGain(program, ['Mean'], LayerNorm)) return program;
  const patterns = normPatterns();
  const soleReaderOf = soleReadersIn(program);
  return rewrite(program, ({kernelName, outputs: [out]}, editor) => {
    if (!['Multiply', 'RealDiv', 'Add'].includes(kernelName) || out.shape.length === 0) return;
    for (const [norm, pattern] of patterns) {
      const [{x, epsilon, spread, scale, offset} = {}] = pattern(out, {out}, editor);
      // A gradient reads the root too, and would keep all the parts alive.
      if (!x || !soleReaderOf(soleReaderOf(spread as Value)?.outputs[0] as Value)) continue;
      const rows = editor.reshape(x, out.shape);
      let [y] = editor.add(norm, {x: rows}, {epsilon: numberOf(epsilon as Value)});
      if (scale) [y] = editor.add('Multiply', {a: y, b: scale}, {});
      if (offset) [y] = editor.add(Add.name, {a: y, b: offset}, {});
      return editor.replace(out, editor.reshape(y, out.shape));
    }
  });
}
