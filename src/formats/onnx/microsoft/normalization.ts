import type {Tensor} from '../../../core/tensor.js';
import type {Node} from '../../../graph/graph.js';
import {add} from '../../../ops/arithmetic.js';
import {zeros} from '../../../ops/filling.js';
import {gather} from '../../../ops/gathering.js';
import {equal} from '../../../ops/logic.js';
import {sum} from '../../../ops/reduction.js';
import {range} from '../../../ops/sequences.js';
import {layerNorm, rmsNorm} from '../../../ops/transformer.js';
import {wants} from '../arguments.js';
import {type Executor, ignoring, type Outputs, typed} from '../executor.js';
import {normalize, statisticsOf} from '../norms.js';
import {dequantize} from '../quantization/linear.js';

const EPSILON = 1e-12;

function total(terms: Tensor[]): Tensor {
  return terms.filter(Boolean).reduce((a, b) => add(a, b));
}

function wantsStatistics(node: Node): boolean {
  return wants(node, 1) || wants(node, 2);
}

export const SkipLayerNormalization = typed(
  ([type]) => [type, 'float32', 'float32', type],
  ([input, skip, scale, bias, skipBias], {epsilon = EPSILON}, _, node) => {
    const x = total([input, skip, skipBias]);
    const [mean, inverse] = wantsStatistics(node) ? statisticsOf(x, true, epsilon) : [];
    return [normalize(layerNorm, x, {scale, bias, epsilon}), mean, inverse, x];
  },
);

export const SkipSimplifiedLayerNormalization = typed(
  ([type]) => [type, 'float32', 'float32', type],
  ([input, skip, scale, skipBias], {epsilon = EPSILON}, _, node) => {
    const x = total([input, skip, skipBias]);
    const [, inverse] = wantsStatistics(node) ? statisticsOf(x, false, epsilon) : [];
    return [normalize(rmsNorm, x, {scale, epsilon}), inverse && zeros(inverse.shape), inverse, x];
  },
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
  const x = total(rows);
  return [normalize(layerNorm, x, options), mask ? sum(equal(mask, 1), 1) : zeros([batch], 'int32'), x];
}

export const EmbedLayerNormalization = typed(
  ([, , type]) => [type, 'int32', type],
  ignoring(['mask_index_type=1'], (inputs, {epsilon = EPSILON}) => embed(inputs, epsilon)),
);

export const QEmbedLayerNormalization: Executor = typed(['float32', 'int32'], (inputs, {epsilon = EPSILON}) =>
  embed(inputs.slice(0, 8), epsilon, (x, place) => dequantize(x, inputs[8 + place], inputs[13 + place])),
);
