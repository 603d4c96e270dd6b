import {Attention, Gelu, LayerNorm, type Norm, RmsNorm, RotaryEmbedding} from '../contracts/transformer.js';
import {toTensor} from '../core/conversion.js';
import {fail} from '../core/errors.js';
import {op} from '../core/operation.js';
import {showShape} from '../core/shapes.js';
import {run, type Tensor} from '../core/tensor.js';
import type {TensorLike} from '../core/types.js';
import {sigmoid} from './activation.js';
import {toFloats} from './arguments/floats.js';
import {add, mul} from './arithmetic.js';
import {concat} from './joining.js';
import {where} from './logic.js';
import {square} from './math.js';
import {transpose} from './movement.js';
import {split} from './slicing.js';

const TANH_SCALE = Math.sqrt(2 / Math.PI);

/** `x` times the normal distribution's cumulative probability at `x`, or times its usual approximation by tanh. */
export const gelu = op('gelu', <T extends Tensor>(x: T | TensorLike, approximate: boolean = false): T => {
  if (typeof approximate !== 'boolean') fail(`approximate must be true or false, but is '${approximate}'.`);
  const input = toFloats(x, 'x');
  if (!approximate) return run(Gelu, {x: input}, {});
  // (1 + tanh(u)) / 2 is sigmoid(2u), which does not cancel below zero.
  return mul(input, sigmoid(mul(input, add(mul(square(input), 2 * TANH_SCALE * 0.044715), 2 * TANH_SCALE))));
});

/** @inline */
type Normalization = <T extends Tensor>(
  x: T | TensorLike,
  scale?: Tensor | TensorLike,
  offset?: Tensor | TensorLike,
  epsilon?: number,
) => T;

function normalization(name: string, contract: Norm): Normalization {
  return op<Normalization>(name, (x, scale, offset, epsilon = 1e-5) => {
    const inputs = {
      x: toFloats(x, 'x'),
      ...(scale !== undefined && {scale: toFloats(scale, 'scale')}),
      ...(offset !== undefined && {offset: toFloats(offset, 'offset')}),
    };
    return run(contract, inputs, {epsilon});
  });
}

/** `(x - mean) / sqrt(variance + epsilon) * scale + offset` over the last axis. `epsilon` is 1e-5 by default. */
export const layerNorm = normalization('layerNorm', LayerNorm);

/** `x / sqrt(mean(x²) + epsilon) * scale + offset` over the last axis. `epsilon` is 1e-5 by default. */
export const rmsNorm = normalization('rmsNorm', RmsNorm);

/**
 * Turns pairs of elements of the last axis by the angles whose cosines and sines are given, one for each pair. A pair
 * is two neighbours if `interleaved`, and otherwise one element of each half. Elements past the last pair stay.
 */
export const rotaryEmbedding = op(
  'rotaryEmbedding',
  <T extends Tensor>(
    x: T | TensorLike,
    cos: Tensor | TensorLike,
    sin: Tensor | TensorLike,
    interleaved: boolean = false,
  ): T => {
    const [input, tables] = [toFloats(x, 'x'), {cos: toFloats(cos, 'cos'), sin: toFloats(sin, 'sin')}];
    const [width, pairs, sines] = [input, tables.cos, tables.sin].map(({shape}) => shape.at(-1) as number);
    if (!(2 * pairs <= width) || sines !== pairs) {
      const shapes = [input, tables.cos, tables.sin].map(({shape}) => showShape(shape));
      fail(`the tables need an angle for each pair that turns, but the shapes are ${shapes.join(', ')}.`);
    }
    const [turning, ...rest] = 2 * pairs < width ? split(input, [2 * pairs, -1], -1) : [input];
    const regrouped = (y: Tensor, ...lengths: number[]): Tensor =>
      interleaved
        ? transpose(y.reshape([y.size / (2 * pairs || 1), ...lengths]), [0, 2, 1]).reshape(y.shape)
        : y;
    const turned = regrouped(
      run(RotaryEmbedding, {x: regrouped(turning, pairs, 2), ...tables}, {}),
      2,
      pairs,
    );
    return (rest.length > 0 ? concat([turned, ...rest], -1) : turned) as T;
  },
);

/** The mask and the bias broadcast to the scores, which are `[batch, heads, queries, keys]`. */
export interface AttentionOptions {
  /** False where a query does not see a key. */
  mask?: Tensor | TensorLike;
  /** Added to the scores. */
  bias?: Tensor | TensorLike;
  /** Hides the keys after each query. The queries are the last of the keys, as they are with a cache. */
  causal?: boolean;
  /** With `causal`, the most keys that a query sees, its own among them. */
  window?: number;
  /** The factor of the scores. The default is one over the root of a head's size. */
  scale?: number;
}

/**
 * `softmax(query · key * scale + bias) · value` on tensors of `[batch, heads, length, size]`, whose first axes may be left
 * out. Keys and values may have fewer heads, each for a run of the query's. A query that sees no key gives zeros.
 */
export const attention = op(
  'attention',
  <T extends Tensor>(
    query: T | TensorLike,
    key: Tensor | TensorLike,
    value: Tensor | TensorLike,
    options: AttentionOptions = {},
  ): T => {
    if (typeof options !== 'object') fail(`the options must be an object, but are ${options}.`);
    const {mask, bias, causal, window, scale, ...unknown} = options;
    for (const name in unknown)
      fail(`there is no option '${name}', only mask, bias, causal, window and scale.`);
    const given = [toFloats(query, 'query'), toFloats(key, 'key'), toFloats(value, 'value')];
    const [{rank}] = given;
    if (rank < 2 || rank > 4 || given.some((x) => x.rank !== rank)) {
      const shapes = given.map(({shape}) => showShape(shape));
      fail(`the query, the key and the value need one rank from 2 to 4, but are ${shapes.join(', ')}.`);
    }
    const [q, k, v] = given.map((x) => (rank < 4 ? x.reshape([1, 1, ...x.shape].slice(-4)) : x));
    const [[, , queries, size], [, , keys]] = [q.shape, k.shape] as number[][];
    const added = bias == null ? undefined : toFloats(bias, 'bias');
    const masked = mask == null ? added : where(toTensor(mask, 'mask', 'bool'), added ?? 0, -Infinity);
    const attrs = {
      scale: scale ?? (size || 1) ** -0.5,
      causalOffset: causal ? keys - queries : undefined,
      window: window ?? undefined,
      allowsBlindQueries: true,
    };
    const output = run(Attention, {query: q, key: k, value: v, ...(masked && {bias: masked})}, attrs);
    return (rank < 4 ? output.reshape(output.shape.slice(-rank)) : output) as T;
  },
);
