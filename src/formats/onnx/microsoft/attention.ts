// The attentions whose masks are lengths or zeros and ones.
import {fail} from '../../../core/errors.js';
import {showShape} from '../../../core/shapes.js';
import type {Tensor} from '../../../core/tensor.js';
import {add} from '../../../ops/arithmetic.js';
import {concat, stack} from '../../../ops/joining.js';
import {greater, greaterEqual, less, logicalAnd, where} from '../../../ops/logic.js';
import {matMul} from '../../../ops/matmul.js';
import {transpose} from '../../../ops/movement.js';
import {range} from '../../../ops/sequences.js';
import {expandDims} from '../../../ops/shaping.js';
import {slice, split, unstack} from '../../../ops/slicing.js';
import {refuseInputs, wants} from '../arguments.js';
import {type Attended, attention, mergeHeads, splitHeads} from '../attending.js';
import type {Attributes} from '../attributes.js';
import {type Executor, type Outputs, typed} from '../executor.js';
import {scaledProduct} from '../quantization/products.js';
import {inputTypes} from '../typing.js';

/** A mask is positive for each key that is seen. One of rank 1 has each row's end, and may then have each row's start. */
function isSeen(mask: Tensor, batch: number, keys: number): Tensor {
  if (mask.rank === 2) return greater(mask, 0).reshape([mask.shape[0], 1, 1, mask.shape[1] as number]);
  if (mask.rank === 3) return expandDims(greater(mask, 0), 1);
  if (mask.rank !== 1 || ![batch, 2 * batch].includes(mask.size))
    fail(`a mask of shape ${showShape(mask.shape)} is not supported for a batch of ${batch}.`);
  const places = range(0, keys, 1, 'int32');
  const limit = (first: number): Tensor => slice(mask, first, batch).reshape([batch, 1, 1, 1]);
  const isBeforeEnd = less(places, limit(0));
  return mask.size === batch ? isBeforeEnd : logicalAnd(isBeforeEnd, greaterEqual(places, limit(batch)));
}

function attend(
  [query, ...fresh]: Tensor[],
  past: Tensor[],
  [mask, bias]: (Tensor | undefined)[],
  {scale, unidirectional, mask_filter_value = -10000}: Attributes,
  wantsScores = false,
): Attended & {present: Tensor[]} {
  const present = fresh.map((x, place) => (past[place] ? concat([past[place], x], 2) : x));
  const [batch, , keys] = present[0].shape as number[];
  const penalty = mask && where(isSeen(mask, batch, keys), 0, mask_filter_value);
  const isCausal = unidirectional && (query.shape[2] as number) > 1;
  const attended = attention(query, present[0], present[1], {
    scale: scale || undefined,
    bias: penalty && bias ? add(penalty, bias) : (penalty ?? bias),
    causalOffsets: isCausal ? [past[0]?.shape[2] ?? 0] : undefined,
    wantsScores,
  });
  return {...attended, output: mergeHeads(attended.output), present};
}

/** The query, the key and the value lie side by side, and the past's keys and values are stacked. */
function attendToSelf(
  projected: Tensor,
  past: Tensor | undefined,
  masks: (Tensor | undefined)[],
  attrs: Attributes,
  wantsPresent: boolean,
): Outputs {
  const heads = split(projected, attrs.qkv_hidden_sizes ?? 3, -1).map((x) => splitHeads(x, attrs.num_heads));
  const {output, present} = attend(heads, past ? unstack(past) : [], masks, attrs);
  return [output, wantsPresent ? stack(present) : undefined];
}

export const Attention: Executor = ([x, weights, bias, mask, past, scoreBias, ...rest], attrs, _, node) => {
  refuseInputs(rest, 'past_sequence_length');
  const product = matMul(x, weights);
  const projected = bias ? add(product, bias) : product;
  return attendToSelf(projected, past, [mask, scoreBias], attrs, wants(node, 1));
};

export const QAttention = typed('float32', (inputs, attrs, run, node) => {
  const [x, weights, bias, scale, weightScale, mask, zero, weightZero, past] = inputs;
  const product = scaledProduct(
    run,
    [x, scale, zero],
    [weights, weightScale, weightZero],
    inputTypes(node, 0, 1),
  );
  return attendToSelf(add(product, bias), past, [mask], attrs, wants(node, 1));
});

export const MultiHeadAttention: Executor = (inputs, attrs, _, node) => {
  const [query, key, value, bias, mask, scoreBias, pastKey, pastValue, ...rest] = inputs;
  refuseInputs(rest, 'past_sequence_length', 'cache_indirection');
  // Inputs of rank 5 are packed, as `[batch, length, heads, parts, size]`.
  const parts = [query, key, value]
    .filter(Boolean)
    .flatMap((x) => (x.rank === 5 ? unstack(transpose(x, [3, 0, 2, 1, 4])).map(mergeHeads) : [x]));
  if (parts.length !== 3) fail('it needs a query, a key and a value.');
  const widthOf = ({shape, rank}: Tensor): number => shape[rank - 1] * (rank === 4 ? attrs.num_heads : 1);
  const biases = bias ? split(bias, parts.map(widthOf)) : [];
  // Keys and values that come in heads are those of an earlier step, and have their bias already.
  const heads = parts.map((x, place) =>
    x.rank === 4 ? x : splitHeads(bias ? add(x, biases[place]) : x, attrs.num_heads),
  );
  const {output, present, masked} = attend(
    heads,
    [pastKey, pastValue],
    [mask, scoreBias],
    attrs,
    wants(node, 3),
  );
  return [output, ...present, masked];
};
