// Products whose weights are uploaded encoded, in panels of one vector's columns. A few rows widen the weights as they
// read them. For more, one pass widens the matrix for the tiled shaders.
import type {EncodedValues} from '../../../core/encoded.js';
import {sizeOf} from '../../../core/shapes.js';
import {
  add,
  bitAnd,
  bitsOf,
  bitXor,
  convert,
  equal,
  type Expression,
  fromBits,
  less,
  min,
  mul,
  select,
  shiftLeft,
  shiftRight,
  sub,
} from '../../../formulas/expression.js';
import type {MatMulAttrs} from '../../../contracts/geometry/matrix-product.js';
import {packPanels, type PanelLayout, panelLayout, wordsPerColumn} from '../../encoded/panels.js';
import type {Seen} from '../code/arguments.js';
import type {ShaderBuilder} from '../code/builder.js';
import {indexAt, lanesIn, over, vector} from '../code/nodes.js';
import {perVector} from '../dispatch.js';
import {type Operand, table, temporary, vectorsIn} from '../operand.js';
import {sumFold} from './folds.js';
import {reduce} from './reduce.js';

const FEW_ROWS = 8;
/** The depth that one invocation sums, which is short so that a lone row has many. */
const CHUNK = 128;

/** A step is a vector of a panel's words. `bits` is text, as the code depends on it. */
type Panels = {
  words: Operand;
  bits: string;
  hasLevels: boolean;
  hasOffsets: boolean;
  blockSteps: number;
  panelSteps: number;
};

function fromHalf(fn: ShaderBuilder, half: Expression): Expression {
  const magnitude = fn.let(shiftLeft(bitAnd(half, 0x7fff), 13));
  // Twice the value if it is normal. A subnormal one has gained a leading 1, and is then the lesser of these.
  const twice = fn.let(fromBits(add(magnitude, 113 << 23)));
  const finite = bitsOf(min(mul(twice, 0.5), sub(twice, 2 ** -14)));
  const bits = select(less(magnitude, 0x7c00 << 13), finite, add(magnitude, 0x70000000));
  return fromBits(bitXor(bits, shiftLeft(shiftRight(half, 15), 31)));
}

/** The rows of a panel that one step holds. */
function weightsAt(
  fn: ShaderBuilder,
  panels: Seen<Panels>,
  panel: Expression,
  step: Expression,
): Expression[] {
  const {words, hasLevels, hasOffsets, blockSteps, panelSteps} = panels;
  const load = (at: Expression): Expression =>
    fn.let(words.load(mul(indexAt([panel, at], [panelSteps]), 4), 4));
  if (!hasLevels) {
    const halves = lanesIn(load(step)).flatMap((word) => [word, shiftRight(word, 16)]);
    return [halves.slice(0, 4), halves.slice(4)].map((row) => fromHalf(fn, fn.let(vector(row))));
  }
  const [bits, head] = [Number(panels.bits), hasOffsets ? 2 : 1];
  const block = fn.let(over(step, blockSteps));
  const start = fn.let(mul(block, add(blockSteps, head)));
  const [scale, offset] = [0, 1].slice(0, head).map((row) => fromBits(load(add(start, row))));
  const word = load(add(step, mul(add(block, 1), head)));
  return Array.from({length: 32 / bits}, (_, field) => {
    const scaled = mul(
      convert(shiftRight(shiftLeft(word, 32 - bits * (field + 1)), 32 - bits), 'float'),
      scale,
    );
    return offset ? add(scaled, offset) : scaled;
  });
}

/** The packed words of a weight, which are kept with it. */
function panelsOf({block}: Operand, layout: PanelLayout): Panels {
  const panelSteps = wordsPerColumn(layout);
  const key = JSON.stringify(layout);
  let words = block.packed?.get(key);
  if (!words) {
    const values = new Int32Array(4 * vectorsIn(layout.columns) * panelSteps);
    packPanels(block.encoded as EncodedValues, layout, 4, values);
    (block.packed ??= new Map()).set(key, (words = table(values)));
    Object.assign(words.block, {owner: block});
  }
  const {bits, hasOffsets} = layout;
  return {
    words,
    bits: `${bits}`,
    hasLevels: layout.block > 0,
    hasOffsets,
    blockSteps: (layout.block * bits) / 32,
    panelSteps,
  };
}

function multiplyRows(a: Operand, panels: Panels, {depth, columns, bits}: PanelLayout, out: Operand): void {
  const [chunks, across] = [Math.ceil(depth / CHUNK), columns / 4];
  const sums = temporary([...a.shape.slice(0, -1), chunks, columns]);
  perVector(sums, {name: 'encoded rows', steps: CHUNK}, {a, panels, depth, chunks, across}, (fn, _, seen) => {
    const {a, panels, depth, chunks, across} = seen;
    const [row, chunk, panel] = fn.coordinates(fn.id, [chunks, across]);
    const total = fn.accumulator('float');
    const first = fn.let(mul(chunk, CHUNK));
    fn.range(first, min(add(first, CHUNK), depth), 32 / bits, (k) => {
      const at = fn.let(indexAt([row, k], [depth]));
      const weights = weightsAt(fn, panels, panel, fn.let(over(k, 32 / bits)));
      const inputs =
        weights.length < 4
          ? weights.map((__, field) => a.element(add(at, field)))
          : weights.flatMap((__, field) => (field % 4 ? [] : lanesIn(fn.let(a.load(add(at, field), 4)))));
      weights.forEach((weight, field) => total.add(mul(inputs[field], weight)));
    });
    return total;
  });
  reduce(sums, -2, sumFold, out);
}

function widened(panels: Panels, {depth, columns, bits}: PanelLayout): Operand {
  const matrix = temporary([depth, columns]);
  perVector(matrix, {name: 'widen'}, {panels, across: columns / 4}, (fn, _, {panels, across}) => {
    const [step, field, panel] = fn.coordinates(fn.id, [32 / bits, across]);
    return weightsAt(fn, panels, panel, step).reduce((chosen, row, at) =>
      select(equal(field, at), row, chosen),
    );
  });
  return matrix;
}

/** Multiplies by an encoded matrix and gives nothing, or gives it widened, or gives `b` itself where its form does not suit. */
export function multiplyEncoded(
  a: Operand,
  b: Operand,
  attrs: MatMulAttrs,
  out: Operand,
): Operand | undefined {
  const isTransposed = Boolean(attrs.transposeB);
  const [depth, columns] = isTransposed ? b.shape.toReversed() : b.shape;
  const {encoded} = b.block;
  const isPlain = encoded && b.shape.length === 2 && depth % 2 === 0 && columns % 4 === 0;
  const layout = isPlain && panelLayout(encoded.form, {depth, columns, isTransposed});
  if (!layout) return b;
  if (attrs.transposeA || sizeOf(a.shape) > FEW_ROWS * depth) return widened(panelsOf(b, layout), layout);
  multiplyRows(a, panelsOf(b, layout), layout, out);
  return undefined;
}
