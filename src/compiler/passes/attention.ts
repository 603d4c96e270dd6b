// Finds `softmax(query · key, scaled and masked) · value`, so that its scores are never stored.
import {Add} from '../../core/contracts.js';
import type {Call, Program, Value} from '../../core/program.js';
import {sameShape, sizeOf} from '../../core/shapes.js';
import {tensorOf} from '../../core/tensor.js';
import {type AttentionAttrs, SWAP_HEADS} from '../../contracts/geometry/attention.js';
import {Transpose} from '../../contracts/movement.js';
import {Attention} from '../../contracts/transformer.js';
import {namedInputsOf, operandsOf, readersIn, roleOf} from '../calls.js';
import {call, canGain, either, hasRowsOf, madeBy, named, numberOf, such} from '../patterns.js';
import {constantOf, type Editor, rewrite} from '../rewrite.js';
import {unscaled} from './attention-layouts.js';

/** A score that is replaced by less than this may as well have it added: no float near it changes by a score. */
const HIDING = -1e30;

/** The most calls that mask the scores. */
const MAX_MASKS = 4;

/** The product of queries and keys, and what is done to it before the softmax. */
interface Scores {
  product: Call;
  scale: number;
  /** Each call that adds a bias or hides scores, with the operand that is the scores. */
  masks: [Call, Value][];
}

type ReaderCount = (value: Value) => number | undefined;

function findScores(value: Value, editor: Editor, readers: ReaderCount, depth = 0): Scores | undefined {
  const source = editor.viewedBy(value);
  if (readers(value) !== 1 || readers(source) !== 1 || !hasRowsOf(source, value)) return undefined;
  const [core, scale] = unscaled(source, editor);
  const product = madeBy(core, editor, 'BatchMatMul');
  if (product) return readers(product.outputs[0]) === 1 ? {product, scale, masks: []} : undefined;
  const mask = depth < MAX_MASKS && madeBy(source, editor, 'Add', 'Select');
  if (!mask) return undefined;
  const [a, b] = operandsOf(mask).slice(-2);
  for (const [scores, other] of [
    [a, b],
    [b, a],
  ]) {
    const isMask = mask.kernelName === 'Add' || (numberOf(other) ?? 0) < HIDING;
    const found =
      isMask && sameShape(scores.shape, source.shape) && findScores(scores, editor, readers, depth + 1);
    if (found) return {...found, masks: [...found.masks, [mask, scores]]};
  }
  return undefined;
}

/** What the masks make of scores that are all zero. */
function biasOf(masks: Scores['masks'], editor: Editor): Value | undefined {
  return masks.reduce((bias: Value | undefined, [mask, scores]) => {
    const {a, b, condition, t, e} = namedInputsOf(mask);
    if (!condition)
      return bias ? editor.add(Add.name, {a: bias, b: a === scores ? b : a}, {})[0] : a === scores ? b : a;
    const kept = bias ?? constantOf(tensorOf(new Float32Array(1), [], 'float32'));
    return editor.add(
      mask.kernelName,
      t === scores ? {condition, t: kept, e} : {condition, t, e: kept},
      {},
    )[0];
  }, undefined);
}

/** The attention that gives the result of a product, if it is that of probabilities and values. */
function attentionFor(last: Call, editor: Editor, readers: ReaderCount): Value | undefined {
  const {a, b} = namedInputsOf(last);
  // PyTorch's exporter zeroes the NaNs of a query that sees no key.
  const shares = named('shares', call('Softmax', named('logits')));
  const zero = such((value) => numberOf(value) === 0);
  const [found] = either(shares, call('Select', call('IsNan', shares), zero, shares))(a, {}, editor);
  if (!found || last.attrs.transposeA || !hasRowsOf(a, found.logits)) return undefined;
  const allowsBlindQueries = found.shares !== a;
  const isShared = readers(a) !== 1 || readers(editor.viewedBy(a)) !== 1;
  if (isShared || (allowsBlindQueries && readers(found.shares) !== 2)) return undefined;
  const {product, scale, masks} = findScores(found.logits, editor, readers) ?? {};
  if (!product || !masks || !hasRowsOf(product.outputs[0], a)) return undefined;

  // The masks decide which of the leading axes are the batch and which the heads.
  const shape = masks[0]?.[1].shape ?? a.shape;
  const [batch, heads, queries] = [sizeOf(shape.slice(0, -3)), shape.at(-3) ?? 1, shape.at(-2) ?? 1];
  const operands = [...operandsOf(product), b];
  const matrices = sizeOf(a.shape.slice(0, -2));
  const groups = matrices / batch;
  const fits =
    Number.isInteger(groups) &&
    heads % groups === 0 &&
    masks.every(([, scores]) => sameShape(scores.shape, shape) && shape.length <= 4) &&
    [...operands, ...product.outputs, ...last.outputs].every(
      (x) => sizeOf(x.shape.slice(0, -2)) === matrices,
    );
  if (!fits || sizeOf(shape) === 0) return undefined;

  const isFlipped = [product.attrs.transposeA, !product.attrs.transposeB, last.attrs.transposeB];
  const [query, key, value] = operands.map((x, at) => {
    const perm = [...x.shape.keys()].toSpliced(-2, 2, x.shape.length - 1, x.shape.length - 2);
    const rows = isFlipped[at] ? editor.add(Transpose.name, {x}, {perm})[0] : x;
    const [length, size] = rows.shape.slice(-2);
    return editor.reshape(rows, at === 0 ? [batch, heads, queries, size] : [batch, groups, length, size]);
  });
  const bias = biasOf(masks, editor);
  const inputs = {query, key, value, ...(bias && {bias})};
  return editor.add(Attention.name, inputs, {scale, allowsBlindQueries})[0];
}

/** Makes one call of each attention. One whose output is then transposed to merge its heads stores it so at once. */
export function findAttention(program: Program): Program {
  if (!canGain(program, ['Softmax', Attention.name], Attention)) return program;
  const readers = readersIn(program);
  const count: ReaderCount = (value) => readers.get(value)?.length;
  const isTransposed = (value: Value): boolean => {
    const [reader] = count(value) === 1 ? (readers.get(value) as Call[]) : [];
    return (
      roleOf(reader) === 'transpose' || (reader?.kernelName === 'Reshape' && isTransposed(reader.outputs[0]))
    );
  };
  return rewrite(program, (current, editor) => {
    const [out] = current.outputs;
    const isProduct = roleOf(current) === 'matMul' && out.dtype === 'float32';
    let result = isProduct
      ? attentionFor(current, editor, count)
      : current.kernelName === Attention.name && out;
    if (!result) return;
    const {inputs, attrs} = editor.producerOf(result) as Call;
    if (isTransposed(out) && !(attrs as AttentionAttrs).headsLast) {
      const [x] = editor.add(Attention.name, inputs, {...attrs, headsLast: ['output']});
      [result] = editor.add(Transpose.name, {x}, {perm: SWAP_HEADS});
    }
    if (result !== out) editor.replace(out, editor.reshape(result, out.shape));
  });
}
