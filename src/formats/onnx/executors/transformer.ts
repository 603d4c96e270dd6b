import {fail} from '../../../core/errors.js';
import type {Tensor} from '../../../core/tensor.js';
import {numbers} from '../../../graph/values.js';
import {gather} from '../../../ops/gathering.js';
import {concat} from '../../../ops/joining.js';
import {less, logicalAnd} from '../../../ops/logic.js';
import {pad} from '../../../ops/padding.js';
import {range} from '../../../ops/sequences.js';
import {gelu, layerNorm, rmsNorm} from '../../../ops/transformer.js';
import {wants} from '../arguments.js';
import {attention, mergeHeads, splitHeads} from '../attending.js';
import {type Executor, ignoring, reading, typed} from '../executor.js';
import {rotateHeads} from '../heads.js';
import {normalize, statisticsOf} from '../norms.js';

/** Statistics are float32, whichever type is asked for. */
const STASH = ['stash_type'];

export const Gelu: Executor = ([x], {approximate = 'none'}) =>
  approximate === 'none' || approximate === 'tanh'
    ? gelu(x, approximate === 'tanh')
    : fail(`there is no approximation '${approximate}'.`);

export const LayerNormalization = typed(
  ([type]) => [type, 'float32', 'float32'],
  ignoring(STASH, ([x, scale, bias], {axis, epsilon = 1e-5}, _, node) => [
    normalize(layerNorm, x, {scale, bias, epsilon, axis}),
    ...(wants(node, 1) || wants(node, 2) ? statisticsOf(x, true, epsilon, axis) : []),
  ]),
);

export const RMSNormalization = typed(
  ([, type]) => [type, 'float32'],
  ignoring(STASH, ([x, scale], {axis, epsilon = 1e-5}, _, node) => [
    normalize(rmsNorm, x, {scale, epsilon, axis}),
    wants(node, 1) ? statisticsOf(x, false, epsilon, axis)[1] : undefined,
  ]),
);

/** ONNX Runtime's older name, which it writes in the standard domain. */
export const SimplifiedLayerNormalization = RMSNormalization;

export const RotaryEmbedding: Executor = ([x, cos, sin, positions], attrs) => {
  const rowsOf = (table: Tensor): Tensor => (positions ? gather(table, positions) : table);
  return rotateHeads(x, attrs.num_heads, rowsOf(cos), rowsOf(sin), attrs);
};

/** A mask that is shorter than the keys hides the rest. */
function padMask(mask: Tensor, keys: number): Tensor {
  const missing = keys - mask.shape[mask.rank - 1];
  if (!(missing > 0)) return mask;
  const paddings = mask.shape.map((_, axis) => [0, axis === mask.rank - 1 ? missing : 0]);
  return pad(mask, paddings, mask.dtype === 'bool' ? 0 : -Infinity);
}

export const Attention = typed(
  ([type, , valueType]) => [type, type, valueType, type],
  reading(
    [6],
    ignoring(['softmax_precision'], ([q, k, v, givenMask, pastKey, pastValue, lengths], attrs, _, node) => {
      const {q_num_heads, kv_num_heads, is_causal, scale, softcap, qk_matmul_output_mode = 0} = attrs;
      const headsOf = (x: Tensor, heads: number): Tensor => (x.rank === 4 ? x : splitHeads(x, heads));
      const after = (past: Tensor | undefined, x: Tensor): Tensor =>
        past ? concat([past, headsOf(x, kv_num_heads)], 2) : headsOf(x, kv_num_heads);
      const [key, value] = [after(pastKey, k), after(pastValue, v)];
      const keys = key.shape[2] as number;
      const padded = givenMask && padMask(givenMask, keys);
      const [seen, bias] = padded?.dtype === 'bool' ? [padded] : [undefined, padded];
      const isFilled = lengths && less(range(0, keys, 1, 'int32'), lengths.reshape([-1, 1, 1, 1]));
      const query = headsOf(q, q_num_heads);
      // In a cache that is partly filled, the queries are the last of the filled steps.
      const offsets = lengths
        ? numbers(lengths).map((length) => length - (query.shape[2] as number))
        : [pastKey?.shape[2] ?? 0];
      const {output, scaled, capped, masked, probabilities} = attention(query, key, value, {
        scale,
        softcap,
        bias,
        mask: seen && isFilled ? logicalAnd(seen, isFilled) : (seen ?? isFilled),
        causalOffsets: is_causal ? offsets : undefined,
        allowsBlindQueries: Boolean(givenMask ?? lengths),
        wantsScores: wants(node, 3),
      });
      const stages = [scaled, capped, masked, probabilities];
      if (!(qk_matmul_output_mode in stages))
        fail(`there is no qk_matmul_output_mode ${qk_matmul_output_mode}.`);
      return [q.rank === 4 ? output : mergeHeads(output), key, value, stages[qk_matmul_output_mode]];
    }),
  ),
);
