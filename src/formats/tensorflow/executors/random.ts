// Each run draws new numbers, as in TensorFlow. A node's seeds fix its sequence, which is not TensorFlow's own.
import {fail} from '../../../core/errors.js';
import {type Sampler, type Seed, uniformSampler} from '../../../core/generator.js';
import type {Node} from '../../../graph/graph.js';
import {number, numbers} from '../../../graph/values.js';
import {mul} from '../../../ops/arithmetic.js';
import {rand} from '../../../ops/random.js';
import {normalSampler} from '../../../ops/random/distributions.js';
import {cumsum} from '../../../ops/scan.js';
import {lowerBound} from '../../../ops/searching.js';
import {slice} from '../../../ops/slicing.js';
import {softmax} from '../../../ops/softmax.js';
import type {Attributes} from '../attributes.js';
import {reading} from '../executor.js';

const samplers = new WeakMap<Node, Sampler>();

/** The node's sampler, which goes on from run to run. */
function samplerOf(node: Node, {seed = 0, seed2 = 0}: Attributes, start: (seed: Seed) => Sampler): Sampler {
  if (!samplers.has(node)) samplers.set(node, start(seed || seed2 ? `${seed} ${seed2}` : undefined));
  return samplers.get(node) as Sampler;
}

export const RandomStandardNormal = reading([0], ([shape], attrs, _, node) =>
  rand(numbers(shape), samplerOf(node, attrs, normalSampler)),
);

export const TruncatedNormal = reading([0], ([shape], attrs, _, node) => {
  const {means = 0, stddev = 1} = attrs;
  const sample = samplerOf(node, attrs, (seed) => normalSampler(seed, 2));
  return rand(numbers(shape), () => means + stddev * sample());
});

export const RandomUniform = reading([0], ([shape], attrs, _, node) => {
  const {minval = 0, maxval = 1} = attrs;
  const sample = samplerOf(node, attrs, uniformSampler);
  return rand(numbers(shape), () => minval + (maxval - minval) * sample());
});

export const RandomUniformInt = reading([0, 1, 2], ([shape, low, high], attrs, _, node) => {
  const [from, to] = low ? [number(low), number(high)] : [attrs.minval, attrs.maxval];
  if (!(from < to)) fail(`the range [${from}, ${to}) is empty.`);
  const sample = samplerOf(node, attrs, uniformSampler);
  return rand(numbers(shape), () => Math.floor(from + (to - from) * sample()), 'int32');
});

export const Multinomial = reading([1], ([logits, count], attrs, _, node) => {
  const [rows, classes] = logits.shape;
  const sample = samplerOf(node, attrs, uniformSampler);
  const sums = cumsum(softmax(logits), 1);
  // A draw is above 0 and at most the last sum, so it falls on a class that has a chance.
  const draws = rand([rows, number(count)], () => 1 - sample());
  return lowerBound(sums, mul(draws, slice(sums, [0, classes - 1])));
});
