// Each run draws new numbers. A node's seed fixes its sequence, which is not ONNX Runtime's own.
import {type Sampler, type Seed, uniformSampler} from '../../../core/generator.js';
import type {Tensor} from '../../../core/tensor.js';
import type {Node} from '../../../graph/graph.js';
import {number, numbers} from '../../../graph/values.js';
import {div, mul} from '../../../ops/arithmetic.js';
import {ones} from '../../../ops/filling.js';
import {greaterEqual, less, where} from '../../../ops/logic.js';
import {rand} from '../../../ops/random.js';
import {normalSampler} from '../../../ops/random/distributions.js';
import {cumsum} from '../../../ops/scan.js';
import {lowerBound} from '../../../ops/searching.js';
import {slice} from '../../../ops/slicing.js';
import {softmax} from '../../../ops/softmax.js';
import {wants} from '../arguments.js';
import type {Attributes} from '../attributes.js';
import {dtypeOf, elementType} from '../element-types.js';
import {ignoring, reading, typed} from '../executor.js';
import {outputType, typeInAttribute} from '../typing.js';

const samplers = new WeakMap<Node, Sampler>();

/** The node's sampler, which goes on from run to run. */
function samplerOf(node: Node, {seed}: Attributes, start: (seed: Seed) => Sampler = uniformSampler): Sampler {
  if (!samplers.has(node)) samplers.set(node, start(seed?.toString()));
  return samplers.get(node) as Sampler;
}

function normal(shape: number[], attrs: Attributes, node: Node): Tensor {
  const {mean = 0, scale = 1} = attrs;
  const sample = samplerOf(node, attrs, normalSampler);
  return rand(shape, () => mean + scale * sample());
}

function uniform(shape: number[], attrs: Attributes, node: Node): Tensor {
  const {low = 0, high = 1} = attrs;
  const sample = samplerOf(node, attrs);
  return rand(shape, () => low + (high - low) * sample());
}

const drawing = (draw: typeof normal): ReturnType<typeof typed> =>
  typed(
    typeInAttribute,
    ignoring(['dtype'], ([like], attrs, _, node) => draw(like?.shape ?? attrs.shape, attrs, node)),
  );

export const RandomNormal = drawing(normal);
export const RandomNormalLike = drawing(normal);
export const RandomUniform = drawing(uniform);
export const RandomUniformLike = drawing(uniform);

export const Bernoulli = typed(
  typeInAttribute,
  ignoring(['dtype'], ([chances], attrs, _, node) =>
    less(rand(chances.shape, samplerOf(node, attrs)), chances).cast(dtypeOf(outputType(node) ?? 'float32')),
  ),
);

export const Multinomial = typed(
  (_, {dtype}) => (dtype ? elementType(dtype) : 'int32'),
  ignoring(['dtype'], ([logits], attrs, _, node) => {
    const [rows, classes] = logits.shape as number[];
    const sample = samplerOf(node, attrs);
    const sums = cumsum(softmax(logits), 1);
    // A draw is above 0 and at most the last sum, so it falls on a class that has a chance.
    const draws = rand([rows, attrs.sample_size ?? 1], () => 1 - sample());
    return lowerBound(sums, mul(draws, slice(sums, [0, classes - 1])));
  }),
);

export const Dropout = typed(
  ([type]) => [type, 'bool'],
  ignoring(
    ['ratio', 'seed'],
    reading([1, 2], ([x, given, isTraining], attrs, _, node) => {
      const ratio = isTraining && number(isTraining) ? (given ? numbers(given)[0] : 0.5) : 0;
      if (ratio === 0) return [x, wants(node, 1) ? ones(x.shape, 'bool') : undefined];
      const isKept = greaterEqual(rand(x.shape, samplerOf(node, attrs)), ratio);
      return [where(isKept, div(x, 1 - ratio), 0), isKept];
    }),
  ),
);
