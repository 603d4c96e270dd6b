import {parseAxis} from '../../core/shapes.js';
import type {Tensor} from '../../core/tensor.js';
import {add, mul, sub} from '../arithmetic.js';
import {rsqrt, square} from '../math.js';
import {mean} from '../reduction.js';

export interface NormOptions {
  scale: Tensor;
  bias?: Tensor;
  epsilon: number;
  /** The first of the axes that are normalized together. All after it are too. */
  axis?: number;
}

/** The statistics keep the normalized axes, with a length of 1. */
export interface Normalized {
  y: Tensor;
  mean?: Tensor;
  inverseDeviation: Tensor;
}

function meanFrom(x: Tensor, axis = -1): Tensor {
  return mean(x, [...x.shape.keys()].slice(parseAxis(axis, x.rank)), true);
}

/** `x / sqrt(mean(x²) + epsilon) * scale + bias`. */
export function rmsNorm(x: Tensor, {scale, bias, epsilon, axis}: NormOptions): Normalized {
  const inverseDeviation = rsqrt(add(meanFrom(square(x), axis), epsilon));
  const scaled = mul(mul(x, inverseDeviation), scale);
  return {y: bias ? add(scaled, bias) : scaled, inverseDeviation};
}

/** `rmsNorm` of what is left of `x` without its mean. */
export function layerNorm(x: Tensor, options: NormOptions): Normalized {
  const center = meanFrom(x, options.axis);
  return {...rmsNorm(sub(x, center), options), mean: center};
}
