import type {Tensor} from '../../../core/tensor.js';
import {add} from '../../../ops/arithmetic.js';
import {zeros} from '../../../ops/filling.js';
import {gather} from '../../../ops/gathering.js';
import {equal} from '../../../ops/logic.js';
import {sum} from '../../../ops/reduction.js';
import {range} from '../../../ops/sequences.js';
import {layerNorm, type NormOptions, rmsNorm} from '../../../ops/transformer/norms.js';
import {type Executor, ignoring, type Outputs, typed} from '../executor.js';
import {dequantize} from '../quantization/linear.js';

const EPSILON = 1e-12;

function normalizeSum(norm: typeof layerNorm, terms: Tensor[], options: NormOptions): Outputs {
  const total = terms.filter(Boolean).reduce((a, b) => add(a, b));
  const {y, mean, inverseDeviation} = norm(total, options);
  return [y, mean ?? zeros(inverseDeviation.shape), inverseDeviation, total];
}

export const SkipLayerNormalization = typed(
  ([type]) => [type, 'float32', 'float32', type],
  ([x, skip, scale, bias, skipBias], {epsilon = EPSILON}) =>
    normalizeSum(layerNorm, [x, skip, skipBias], {scale, bias, epsilon}),
);

export const SkipSimplifiedLayerNormalization = typed(
  ([type]) => [type, 'float32', 'float32', type],
  ([x, skip, scale, skipBias], {epsilon = EPSILON}) =>
    normalizeSum(rmsNorm, [x, skip, skipBias], {scale, epsilon}),
);

/** BERT's embeddings. `decode` is given each table's rows and each parameter, with its place among them. */
function embed(
  [ids, segmentIds, words, positions, segments, scale, bias, mask, positionIds]: Tensor[],
  epsilon: number,
  decode = (x: Tensor, _place: number): Tensor => x,
): Outputs {
  const [batch, length] = ids.shape as number[];
  const rows = [
    gather(words, ids),
    gather(positions, positionIds ?? range(0, length, 1, 'int32')),
    segmentIds && gather(segments, segmentIds),
  ].map((each, place) => each && decode(each, place));
  const options = {scale: decode(scale, 3), bias: decode(bias, 4), epsilon};
  const [y, , , total] = normalizeSum(layerNorm, rows, options);
  return [y, mask ? sum(equal(mask, 1), 1) : zeros([batch], 'int32'), total];
}

export const EmbedLayerNormalization = typed(
  ([, , type]) => [type, 'int32', type],
  ignoring(['mask_index_type=1'], (inputs, {epsilon = EPSILON}) => embed(inputs, epsilon)),
);

export const QEmbedLayerNormalization: Executor = typed(['float32', 'int32'], (inputs, {epsilon = EPSILON}) =>
  embed(inputs.slice(0, 8), epsilon, (x, place) => dequantize(x, inputs[8 + place], inputs[13 + place])),
);
