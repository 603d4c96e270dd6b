import {type ForwardCall, type GradConfig, gradient} from '../core/gradient-registry.js';
import {run, type Tensor} from '../core/tensor.js';
import type {AttentionAttrs} from '../contracts/geometry/attention.js';
import {Erfc} from '../contracts/math.js';
import * as contracts from '../contracts/transformer.js';
import {add, mul, sub} from '../ops/arithmetic.js';
import {attentionShares, byGroup, groupedProduct, laidOut} from '../ops/decompositions/attention.js';
import {centered, inverseRoot} from '../ops/decompositions/norms.js';
import {rotateInSteps} from '../ops/decompositions/rotary.js';
import {exp, square} from '../ops/math.js';
import {matMul} from '../ops/matmul.js';
import {mean, sum} from '../ops/reduction.js';
import {through} from './shared/through.js';
import {unaryGradient} from './shared/unary-gradient.js';
import {unbroadcast} from './shared/unbroadcast.js';

export const geluGradient = unaryGradient(contracts.Gelu, (dy, x) => {
  const density = mul(exp(mul(square(x), -0.5)), 1 / Math.sqrt(2 * Math.PI));
  return mul(dy, add(mul(run(Erfc, {x: mul(x, -Math.SQRT1_2)}, {}), 0.5), mul(x, density)));
});

/** @param center Takes from each row what the norm does before it divides. */
function normGradient(contract: contracts.Norm, center: (x: Tensor) => Tensor): GradConfig {
  return gradient(contract, {
    x: (dy, {inputs: {x, scale}, attrs}) => {
      const deviation = center(x);
      const factor = inverseRoot(deviation, attrs.epsilon);
      const [flow, normalized] = [scale ? mul(dy, scale) : dy, mul(deviation, factor)];
      return mul(sub(center(flow), mul(normalized, mean(mul(flow, normalized), -1, true))), factor);
    },
    scale: (dy, {inputs: {x}, attrs}) => unbroadcast(mul(dy, run(contract, {x}, attrs)), x.shape.slice(-1)),
    offset: (dy) => unbroadcast(dy, dy.shape.slice(-1)),
  });
}

export const layerNormGradient = normGradient(contracts.LayerNorm, centered);
export const rmsNormGradient = normGradient(contracts.RmsNorm, (x) => x);

export const rotaryEmbeddingGradient = gradient(contracts.RotaryEmbedding, {
  x: through(rotateInSteps, 'x'),
  cos: through(rotateInSteps, 'cos'),
  sin: through(rotateInSteps, 'sin'),
});

type AttentionCall = ForwardCall<contracts.AttentionInputs, AttentionAttrs>;

/** The gradient of the scores. They are computed again for each input, and once in a compiled program. */
function byScores(dy: Tensor, {inputs, attrs, outputs: [output]}: AttentionCall): Tensor {
  const byShares = groupedProduct(laidOut(dy, 'output', attrs), laidOut(inputs.value, 'value', attrs), true);
  const average = laidOut(sum(mul(dy, output), -1, true), 'output', attrs);
  return mul(attentionShares(inputs, attrs), sub(byShares, average));
}

/** For each key or value, the sum of `rows` over the queries of its group, with the given weights. */
function overQueries(
  weights: Tensor,
  rows: Tensor,
  name: 'key' | 'value',
  {inputs, attrs}: AttentionCall,
): Tensor {
  const groups = inputs[name].shape[attrs.headsLast?.includes(name) ? 2 : 1] as number;
  return laidOut(matMul(byGroup(weights, groups), byGroup(rows, groups), true), name, attrs);
}

export const attentionGradient = gradient(contracts.Attention, {
  query: (dy, call) => {
    const {inputs, attrs} = call;
    const product = groupedProduct(byScores(dy, call), laidOut(inputs.key, 'key', attrs));
    return laidOut(mul(product, attrs.scale), 'query', attrs);
  },
  key: (dy, call) => {
    const {inputs, attrs} = call;
    return overQueries(
      byScores(dy, call),
      mul(laidOut(inputs.query, 'query', attrs), attrs.scale),
      'key',
      call,
    );
  },
  value: (dy, call) =>
    overQueries(attentionShares(call.inputs, call.attrs), laidOut(dy, 'output', call.attrs), 'value', call),
  bias: (dy, call) => unbroadcast(byScores(dy, call), (call.inputs.bias as Tensor).shape),
});
