// The attention that ONNX's ops share. Most of it is the kernel's; the rest needs all the scores.
import {fail} from '../../core/errors.js';
import {showShape} from '../../core/shapes.js';
import {run, type Tensor} from '../../core/tensor.js';
import {requireBroadcast} from '../../contracts/checks.js';
import {attentionShapes, SWAP_HEADS} from '../../contracts/geometry/attention.js';
import {Attention} from '../../contracts/transformer.js';
import {add, div, mul} from '../../ops/arithmetic.js';
import {causalMask, groupedProduct, unlessBlind} from '../../ops/decompositions/attention.js';
import {concat} from '../../ops/joining.js';
import {where} from '../../ops/logic.js';
import {tanh} from '../../ops/math.js';
import {broadcastTo, transpose} from '../../ops/movement.js';
import {slice} from '../../ops/slicing.js';
import {softmax} from '../../ops/softmax.js';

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
  wantsScores: boolean;
}

/** The output and, if they are wanted, the scores after each step that leads to it. */
export type Attended = {output: Tensor} & Partial<
  Record<'scaled' | 'capped' | 'masked' | 'probabilities', Tensor>
>;

/** From `[batch, length, heads * size]` to `[batch, heads, length, size]`. */
export function splitHeads(x: Tensor, heads: number): Tensor {
  const [batch, length, width] = x.shape as number[];
  if (x.rank !== 3 || !Number.isInteger(width / heads))
    fail(`a tensor of shape ${showShape(x.shape)} cannot be cut into ${heads} heads.`);
  return transpose(x.reshape([batch, length, heads, width / heads]), SWAP_HEADS);
}

/** The inverse of `splitHeads`. */
export function mergeHeads(x: Tensor): Tensor {
  const [batch, heads, length, size] = x.shape as number[];
  return transpose(x, SWAP_HEADS).reshape([batch, length, heads * size]);
}

function softmaxBeside(scores: Tensor, sink: Tensor): Tensor {
  const joined = concat([scores, broadcastTo(sink, [...scores.shape.slice(0, -1), 1])], -1);
  return slice(softmax(joined), 0, scores.shape);
}

/** Attention over tensors of `[batch, heads, length, size]`. */
export function attention(query: Tensor, key: Tensor, value: Tensor, options: AttentionOptions): Attended {
  const {scores} = attentionShapes({query, key, value}, {});
  const [, , queries, keys] = scores;
  const {scale = (query.shape[3] as number) ** -0.5, softcap, causalOffsets, window, sink} = options;
  const {mask, bias, allowsBlindQueries} = options;
  for (const [name, given] of Object.entries({mask, bias}))
    if (given) requireBroadcast(given.shape, scores, name);
  const isPlain = !softcap && !sink && !options.wantsScores;
  const causalOffset = isPlain && new Set(causalOffsets).size === 1 ? causalOffsets?.[0] : undefined;
  const masks = [
    mask,
    causalOffset === undefined && causalOffsets && causalMask(queries, keys, causalOffsets, window),
  ];
  const hidden = <T extends Tensor | undefined>(x: T): T => {
    for (const isSeen of masks) if (isSeen) x = where(isSeen, x ?? 0, -Infinity) as T;
    return x;
  };
  if (isPlain) {
    const inputs = {query, key, value, bias: hidden(bias)};
    return {
      output: run(Attention, inputs, {
        scale,
        causalOffset,
        window: causalOffset === undefined ? undefined : window,
        allowsBlindQueries,
      }),
    };
  }
  const scaled = groupedProduct(mul(query, scale), key, true);
  const capped = softcap ? mul(tanh(div(scaled, softcap)), softcap) : scaled;
  const masked = hidden(bias ? add(capped, bias) : capped);
  const shares = sink ? softmaxBeside(masked, sink) : softmax(masked);
  const probabilities = allowsBlindQueries ? unlessBlind(shares, masked) : shares;
  return {output: groupedProduct(probabilities, value), scaled, capped, masked, probabilities};
}
