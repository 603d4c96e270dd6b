// The attention of decoders, whose cache may be longer than what it holds, and their rotary embedding.
import {fail} from '../../../core/errors.js';
import type {Tensor} from '../../../core/tensor.js';
import {number, numbers} from '../../../graph/values.js';
import {add} from '../../../ops/arithmetic.js';
import {zeros} from '../../../ops/filling.js';
import {gather} from '../../../ops/gathering.js';
import {concat} from '../../../ops/joining.js';
import {equal, less, where} from '../../../ops/logic.js';
import {pad} from '../../../ops/padding.js';
import {range} from '../../../ops/sequences.js';
import {slice, split} from '../../../ops/slicing.js';
import {refuseInputs, wants} from '../arguments.js';
import {attention, mergeHeads, splitHeads} from '../attending.js';
import {ignoring, reading} from '../executor.js';
import {rotateHeads} from '../heads.js';
import {integers} from '../indices.js';

/** A lone position is that of the first token. */
function positionsFrom(ids: Tensor, length: number): Tensor {
  return ids.size === 1 ? add(ids.reshape([1, 1]), range(0, length, 1, 'int32')) : ids;
}

export const RotaryEmbedding = ignoring(['scale=1'], ([x, ids, cos, sin], attrs) => {
  const positions = positionsFrom(ids, x.shape[x.rank - 2]);
  const heads = attrs.num_heads || x.shape[x.rank - 1] / (2 * (cos.shape[1] as number));
  return rotateHeads(x, heads, gather(cos, positions), gather(sin, positions), attrs);
});

/** The first `length` steps of `[batch, heads, steps, size]`, or of another axis, with zeros for those that it lacks. */
function withLength(x: Tensor, length: number, axis = 2): Tensor {
  const missing = length - x.shape[axis];
  if (missing === 0) return x;
  return missing < 0
    ? slice(
        x,
        0,
        x.shape.map((_, each) => (each === axis ? length : -1)),
      )
    : pad(
        x,
        x.shape.map((_, each) => [0, each === axis ? missing : 0]),
      );
}

/** A cache of `capacity` steps, in which each row of the batch has its fresh steps after so many past ones. */
function appended(past: Tensor | undefined, fresh: Tensor, offsets: number[], capacity: number): Tensor {
  const join = (old: Tensor | undefined, added: Tensor, offset: number): Tensor =>
    withLength(old && offset > 0 ? concat([withLength(old, offset), added], 2) : added, capacity);
  if (!past || offsets.every((offset) => offset === offsets[0])) return join(past, fresh, offsets[0]);
  return concat(offsets.map((offset, row) => join(slice(past, row, 1), slice(fresh, row, 1), offset)));
}

export const GroupQueryAttention = reading([5, 6], (inputs, attrs, __, node) => {
  const [q, k, v, pastKey, pastValue, lastKeys, totalLength, cos, sin, ids, bias, sinks, ...rest] = inputs;
  refuseInputs(rest, 'k_scale', 'v_scale');
  const {num_heads, kv_num_heads, local_window_size, rotary_interleaved, smooth_softmax, qk_output} = attrs;
  const counts = [num_heads, kv_num_heads, kv_num_heads];
  const [query, key, value] = k
    ? [q, k, v].map((x, place) => splitHeads(x, counts[place]))
    : split(splitHeads(q, num_heads + 2 * kv_num_heads), counts, 1);

  const [batch, , length] = query.shape as number[];
  const [total, stored] = [number(totalLength), pastKey?.shape[2] ?? 0];
  const capacity = Math.max(total, stored);
  const ends = numbers(lastKeys).map((last) => last + 1);
  // A first prompt starts the cache, and its shorter rows are padded at their ends.
  const offsets = ends.map((end) => (total === length ? 0 : end - length));
  const isInCache = (offset: number): boolean => offset >= 0 && offset <= Math.min(stored, total - length);
  if (ends.length !== batch || total > stored + length || !offsets.every(isInCache))
    fail(`${length} new and ${stored} past steps do not make rows of ${ends} steps, of at most ${total}.`);

  const isPadded = ends.some((end) => end < length);
  // ONNX Runtime puts padding at position 1.
  const ownPositions = (offset: number, row: number): number[] =>
    Array.from({length}, (_, step) => (offset + step < ends[row] ? offset + step : 1));
  const rotated = (x: Tensor): Tensor => {
    if (!attrs.do_rotary) return x;
    // Of a first prompt's positions, only the first counts.
    const given = ids && total === length ? slice(ids, 0, [1, 1]) : ids;
    const positions = given
      ? positionsFrom(given, length)
      : integers(offsets.flatMap(ownPositions), [batch, length]);
    return rotateHeads(x, 0, gather(cos, positions), gather(sin, positions), {
      interleaved: rotary_interleaved,
      rotary_embedding_dim: 2 * (cos.shape[1] as number),
    });
  };
  const present = [
    appended(pastKey, rotated(key), offsets, capacity),
    appended(pastValue, value, offsets, capacity),
  ];
  const [keys, values] = present.map((cache) => withLength(cache, total));
  const {output, masked, probabilities} = attention(rotated(query), keys, values, {
    scale: attrs.scale || undefined,
    softcap: attrs.softcap,
    bias: bias && withLength(bias, total, 3),
    mask: isPadded ? less(range(0, total), integers(ends, [batch, 1, 1, 1])) : undefined,
    allowsBlindQueries: isPadded,
    causalOffsets: offsets,
    window: local_window_size > 0 ? local_window_size : undefined,
    sink: sinks?.reshape([num_heads, 1, 1]) ?? (smooth_softmax === 1 ? zeros([]) : undefined),
    wantsScores: wants(node, 3),
  });
  const scores = qk_output === 1 && masked ? where(equal(masked, -Infinity), 0, masked) : probabilities;
  return [mergeHeads(output), ...present, scores];
});
