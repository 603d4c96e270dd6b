import {fail} from '../../core/errors.js';
import {sameShape, showShape} from '../../core/shapes.js';
import {type Tensor, tensorOf} from '../../core/tensor.js';
import {add, div, mul, sub} from '../arithmetic.js';
import {concat} from '../joining.js';
import {equal, greaterEqual, less, logicalAnd, where} from '../logic.js';
import {tanh} from '../math.js';
import {matMul} from '../matmul.js';
import {broadcastTo, transpose} from '../movement.js';
import {max} from '../reduction.js';
import {range} from '../sequences.js';
import {slice} from '../slicing.js';
import {softmax} from '../softmax.js';

/** Tensors broadcast to the scores, which are `[batch, heads, queries, keys]`. */
export interface AttentionOptions {
  /** The factor of the scores. The default is one over the root of a head's size. */
  scale?: number;
  /** Scores are squashed by tanh to within this, unless it is 0. */
  softcap?: number;
  /** Added to the scores after that. */
  bias?: Tensor;
  /** False where a query does not see a key. */
  mask?: Tensor;
  /** Hides the keys after a query. It is the position of the first query among the keys, for all or for each of the batch. */
  causalOffsets?: number[];
  /** With `causalOffsets`, the most keys that a query sees, its own among them. */
  window?: number;
  /** A score that joins the softmax and has no value. */
  sink?: Tensor;
  /** A query whose scores are all minus infinity gives zeros, not NaN. */
  allowsBlindQueries?: boolean;
}

/** The output, and the scores after each step that leads to it. */
export type Attended = Record<'output' | 'scaled' | 'capped' | 'masked' | 'probabilities', Tensor>;

/** From `[batch, length, heads * size]` to `[batch, heads, length, size]`. */
export function splitHeads(x: Tensor, heads: number): Tensor {
  const [batch, length, width] = x.shape as number[];
  if (x.rank !== 3 || !Number.isInteger(width / heads))
    fail(`a tensor of shape ${showShape(x.shape)} cannot be cut into ${heads} heads.`);
  return transpose(x.reshape([batch, length, heads, width / heads]), [0, 2, 1, 3]);
}

/** The inverse of `splitHeads`. */
export function mergeHeads(x: Tensor): Tensor {
  const [batch, heads, length, size] = x.shape as number[];
  return transpose(x, [0, 2, 1, 3]).reshape([batch, length, heads * size]);
}

/** Nothing where every query sees every key, as in a step of one token. */
function causalMask(queries: number, keys: number, offsets: number[], window = Infinity): Tensor | undefined {
  const isWindowed = offsets.some((offset) => offset + queries > window);
  if (!isWindowed && offsets.every((offset) => offset >= keys - 1)) return undefined;
  const first = tensorOf(Float32Array.from(offsets), [offsets.length, 1, 1, 1], 'float32');
  const age = sub(add(first, range(0, queries).reshape([queries, 1])), range(0, keys));
  return isWindowed ? logicalAnd(greaterEqual(age, 0), less(age, window)) : greaterEqual(age, 0);
}

function softmaxBeside(scores: Tensor, sink: Tensor): Tensor {
  const joined = concat([scores, broadcastTo(sink, [...scores.shape.slice(0, -1), 1])], -1);
  return slice(softmax(joined), 0, scores.shape);
}

/**
 * Scaled dot-product attention over tensors of `[batch, heads, length, size]`. Keys and values may have fewer heads,
 * each of which serves a run of the query's.
 */
export function attention(query: Tensor, key: Tensor, value: Tensor, options: AttentionOptions): Attended {
  const [batch, heads, queries, size] = query.shape as number[];
  const [, groups, keys] = key.shape as number[];
  if (
    query.rank !== 4 ||
    heads % groups !== 0 ||
    !sameShape(key.shape, [batch, groups, keys, size]) ||
    !sameShape(value.shape.slice(0, -1), [batch, groups, keys])
  ) {
    const shapes = [query, key, value].map(({shape}) => showShape(shape));
    fail(`the heads of the query, the key and the value do not fit each other: ${shapes.join(', ')}.`);
  }
  const {scale = size ** -0.5, softcap, bias, mask, causalOffsets, window, sink} = options;
  // The queries of a group are rows of one product, so that no key or value is repeated.
  const byGroup = (x: Tensor): Tensor =>
    x.reshape([batch, groups, (heads / groups) * queries, x.shape[3] as number]);
  const byHead = (x: Tensor): Tensor => x.reshape([batch, heads, queries, x.shape[3] as number]);

  const scaled = byHead(matMul(byGroup(mul(query, scale)), key, false, true));
  const capped = softcap ? mul(tanh(div(scaled, softcap)), softcap) : scaled;
  let masked = bias ? add(capped, bias) : capped;
  for (const isSeen of [mask, causalOffsets && causalMask(queries, keys, causalOffsets, window)])
    if (isSeen) masked = where(isSeen, masked, -Infinity);
  if (!sameShape(masked.shape, scaled.shape))
    fail(`a mask or a bias does not broadcast to the scores, whose shape is ${showShape(scaled.shape)}.`);
  let probabilities = sink ? softmaxBeside(masked, sink) : softmax(masked);
  if (options.allowsBlindQueries)
    probabilities = where(equal(max(masked, -1, true), -Infinity), 0, probabilities);
  return {output: byHead(matMul(byGroup(probabilities), value)), scaled, capped, masked, probabilities};
}
