// Attention as other kernels, which store all its scores.
import type {Each} from '../../core/contract.js';
import {type Tensor, tensorOf} from '../../core/tensor.js';
import {type AttentionAttrs, type Headed, SWAP_HEADS} from '../../contracts/geometry/attention.js';
import type {AttentionInputs} from '../../contracts/transformer.js';
import {add, mul, sub} from '../arithmetic.js';
import {equal, greaterEqual, less, logicalAnd, where} from '../logic.js';
import {matMul} from '../matmul.js';
import {transpose} from '../movement.js';
import {max} from '../reduction.js';
import {range} from '../sequences.js';
import {softmax} from '../softmax.js';

/** From an attention's layout of a tensor to `[batch, heads, length, size]`, or back. */
export function laidOut(x: Tensor, name: Headed, {headsLast}: AttentionAttrs): Tensor {
  return headsLast?.includes(name) ? transpose(x, SWAP_HEADS) : x;
}

/** The queries of a group as the rows of one matrix, so that no key or value is repeated. */
export function byGroup(x: Tensor, groups: number): Tensor {
  const [batch, heads, length, size] = x.shape as number[];
  return x.reshape([batch, groups, (heads / (groups || 1)) * length, size]);
}

/** The product of each head of `x` with that of its group. */
export function groupedProduct(x: Tensor, shared: Tensor, transposes = false): Tensor {
  const product = matMul(byGroup(x, shared.shape[1] as number), shared, false, transposes);
  return product.reshape(x.shape.with(-1, product.shape[3] as number));
}

/**
 * Which keys each query sees, given the place of the first query among them: for all, or for each of the batch. It is
 * nothing where every query sees every key, as in a step of one token.
 */
export function causalMask(
  queries: number,
  keys: number,
  offsets: number[],
  window = Infinity,
): Tensor | undefined {
  const isWindowed = offsets.some((offset) => offset + queries > window);
  if (!isWindowed && offsets.every((offset) => offset >= keys - 1)) return undefined;
  const first = tensorOf(Float32Array.from(offsets), [offsets.length, 1, 1, 1], 'float32');
  const age = sub(add(first, range(0, queries).reshape([queries, 1])), range(0, keys));
  return isWindowed ? logicalAnd(greaterEqual(age, 0), less(age, window)) : greaterEqual(age, 0);
}

/** `probabilities`, with zeros for each query whose scores are all minus infinity. */
export function unlessBlind(probabilities: Tensor, scores: Tensor): Tensor {
  return where(equal(max(scores, -1, true), -Infinity), 0, probabilities);
}

/** The share of each key in each query's output. */
export function attentionShares(inputs: Each<AttentionInputs, Tensor>, attrs: AttentionAttrs): Tensor {
  const {scale, causalOffset, window, allowsBlindQueries} = attrs;
  const [query, key] = (['query', 'key'] as const).map((name) => laidOut(inputs[name], name, attrs));
  let scores = groupedProduct(mul(query, scale), key, true);
  if (inputs.bias) scores = add(scores, inputs.bias);
  const [, , queries, keys] = scores.shape as number[];
  const isSeen = causalOffset !== undefined && causalMask(queries, keys, [causalOffset], window);
  if (isSeen) scores = where(isSeen, scores, -Infinity);
  return allowsBlindQueries && keys > 0 ? unlessBlind(softmax(scores), scores) : softmax(scores);
}

export function attendInSteps(inputs: Each<AttentionInputs, Tensor>, attrs: AttentionAttrs): Tensor {
  const output = groupedProduct(attentionShares(inputs, attrs), laidOut(inputs.value, 'value', attrs));
  return laidOut(output, 'output', attrs);
}
