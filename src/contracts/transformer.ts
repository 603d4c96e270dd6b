import {type Contract, kernel, like} from '../core/contract.js';
import {fail} from '../core/errors.js';
import {showShape} from '../core/shapes.js';
import type {TensorInfo} from '../core/types.js';
import {requireBroadcast, requireDataType, requireShape} from './checks.js';
import {type AttentionAttrs, attentionShapes} from './geometry/attention.js';
import {unaryKernel} from './math.js';

/** `x` times the normal distribution's cumulative probability at `x`. */
export const Gelu = unaryKernel('Gelu', 'float32');

export type NormInputs = {x: TensorInfo; scale?: TensorInfo; offset?: TensorInfo};
export type Norm = Contract<NormInputs, {epsilon: number}>;

/** Norms take the last axis. Their scale and offset have its length. */
function norm(name: string): Norm {
  return kernel(name, ({x, scale, offset}, {epsilon}) => {
    requireDataType('float32', {x, scale, offset});
    if (x.shape.length === 0) fail('a scalar has no axis to normalize.');
    if (scale) requireShape(scale, x.shape.slice(-1), 'scale');
    if (offset) requireShape(offset, x.shape.slice(-1), 'offset');
    if (!(epsilon >= 0)) fail(`epsilon must be a number from 0 up, but is ${epsilon}.`);
    return like(x);
  });
}

/** `x / sqrt(mean(x²) + epsilon) * scale + offset`. */
export const RmsNorm = norm('RmsNorm');

/** `RmsNorm` of `x` less its mean. */
export const LayerNorm = norm('LayerNorm');

export type RotaryInputs = {x: TensorInfo; cos: TensorInfo; sin: TensorInfo};

/**
 * `x * cos + [-high, low] * sin`, where `low` and `high` are the halves of the last axis. The tables broadcast along the
 * other axes, and one that is half as wide serves both halves.
 */
export const RotaryEmbedding = kernel<RotaryInputs>('RotaryEmbedding', ({x, cos, sin}) => {
  requireDataType('float32', {x, cos, sin});
  const width = x.shape.at(-1) as number;
  for (const [name, {shape}] of Object.entries({cos, sin})) {
    if (width % 2 !== 0 || ![width, width / 2].includes(shape.at(-1) as number))
      fail(`pairs of ${showShape(x.shape)} cannot be turned by a table '${name}' of ${showShape(shape)}.`);
    requireBroadcast(shape, x.shape.with(-1, shape.at(-1) as number), name);
  }
  return like(x);
});

export type AttentionInputs = {query: TensorInfo; key: TensorInfo; value: TensorInfo; bias?: TensorInfo};

/** `softmax(query · key * scale + bias) · value`, for each head. Keys and values may have fewer heads, each for a run of the query's. */
export const Attention = kernel<AttentionInputs, AttentionAttrs>('Attention', (inputs, attrs) => {
  requireDataType('float32', inputs);
  if (!Number.isFinite(attrs.scale)) fail('the scale must be a finite number.');
  if (attrs.window != null && attrs.causalOffset == null) fail('a window needs the option causal.');
  const {scores, stored} = attentionShapes(inputs, attrs);
  if (inputs.bias) requireBroadcast(inputs.bias.shape, scores, 'bias');
  return {shape: stored, dtype: 'float32'};
});
