// With a seed each call gives the same values, those of TensorFlow.js. Without one, a compiled program draws anew on each run.
import {Multinomial} from '../contracts/random.js';
import {toTensor} from '../core/conversion.js';
import {type DataType, zeroValues} from '../core/dtypes.js';
import {fail} from '../core/errors.js';
import {type Sampler, uniformSampler} from '../core/generator.js';
import {op} from '../core/operation.js';
import {randomSource} from '../core/random-source.js';
import {broadcastShapes, sameShape, showShape, sizeOf} from '../core/shapes.js';
import {run, type Tensor} from '../core/tensor.js';
import type {Rank, ShapeMap, Tensor1D, Tensor2D, TensorLike} from '../core/types.js';
import {mul} from './arithmetic.js';
import {gammaSampler, normalSampler} from './random/distributions.js';

type Numeric = 'float32' | 'int32';

/** A tensor of `offset + scale * sample()`, rounded if it is int32. `start` makes the sampler for each run. */
function sampled<T extends Tensor>(
  shape: number[],
  dtype: DataType | undefined,
  start: () => Sampler,
  offset: number,
  scale: number,
): T {
  const type = dtype ?? 'float32';
  if (type !== 'float32' && type !== 'int32') fail(`the dtype must be float32 or int32, but is ${type}.`);
  return randomSource(shape, type, () => {
    const values = zeroValues(type, sizeOf(shape));
    const sample = start();
    for (let index = 0; index < values.length; index++) {
      const value = offset + scale * sample();
      values[index] = type === 'int32' ? Math.round(value) : value;
    }
    return values;
  });
}

/** A tensor of what a function returns, called once for each element. */
export const rand = op(
  'rand',
  <R extends Rank>(shape: ShapeMap[R], randFunction: () => number, dtype?: DataType): Tensor<R> => {
    const type = dtype ?? 'float32';
    if (type !== 'float32' && type !== 'int32' && type !== 'bool') fail(`it cannot make a ${type} tensor.`);
    const next = type === 'bool' ? (): number => Number(Math.trunc(randFunction()) !== 0) : randFunction;
    return randomSource(shape, type, () => zeroValues(type, sizeOf(shape)).map(() => next()));
  },
);

/** Values spread evenly from `minval` up to but not including `maxval`. */
export const randomUniform = op(
  'randomUniform',
  <R extends Rank>(
    shape: ShapeMap[R],
    minval: number = 0,
    maxval: number = 1,
    dtype: DataType = 'float32',
    seed?: number | string,
  ): Tensor<R> => {
    if (dtype === 'bool') return randomUniform(shape, minval, maxval, 'int32', seed).cast(dtype);
    if (dtype !== 'int32') return sampled(shape, dtype, () => uniformSampler(seed), minval, maxval - minval);
    // Rounding toward zero gives a seed its values in TensorFlow.js, but is uneven where the range is negative.
    const round = seed == null ? Math.floor : Math.trunc;
    const start = (): Sampler => {
      const uniform = uniformSampler(seed);
      return () => round(minval + (maxval - minval) * uniform());
    };
    return sampled(shape, dtype, start, 0, 1);
  },
);

/** Whole numbers spread evenly from `minval` up to but not including `maxval`. */
export const randomUniformInt = op(
  'randomUniformInt',
  <R extends Rank>(shape: ShapeMap[R], minval: number, maxval: number, seed?: number | string): Tensor<R> =>
    randomUniform(shape, minval, maxval, 'int32', seed),
);

/**
 * Values from a normal distribution.
 * @example
 * tf.randomNormal([2, 3]).shape; // [2, 3]
 */
export const randomNormal = op(
  'randomNormal',
  <R extends Rank>(
    shape: ShapeMap[R],
    mean: number = 0,
    stdDev: number = 1,
    dtype?: Numeric,
    seed?: number,
  ): Tensor<R> => sampled(shape, dtype, () => normalSampler(seed), mean, stdDev),
);

/** Values from the normal distribution of mean 0 and deviation 1. */
export const randomStandardNormal = op(
  'randomStandardNormal',
  <R extends Rank>(shape: ShapeMap[R], dtype?: Numeric, seed?: number): Tensor<R> =>
    randomNormal(shape, 0, 1, dtype, seed),
);

/** Values from a normal distribution, with those more than two deviations from the mean drawn again. */
export const truncatedNormal = op(
  'truncatedNormal',
  <R extends Rank>(
    shape: ShapeMap[R],
    mean: number = 0,
    stdDev: number = 1,
    dtype?: Numeric,
    seed?: number,
  ): Tensor<R> => sampled(shape, dtype, () => normalSampler(seed, 2), mean, stdDev),
);

/** Values from the gamma distribution of shape `alpha` and scale `beta`, whose mean is `alpha * beta`. */
export const randomGamma = op(
  'randomGamma',
  <R extends Rank>(
    shape: ShapeMap[R],
    alpha: number,
    beta?: number,
    dtype?: Numeric,
    seed?: number,
  ): Tensor<R> => {
    if (!(alpha > 0 && alpha < Infinity)) fail(`alpha must be finite and above 0, but is ${alpha}.`);
    return sampled(shape, dtype, () => gammaSampler(seed, alpha), 0, beta ?? 1);
  },
);

/** Draws outcomes for each row of log-probabilities or, when `normalized`, of probabilities. */
export const multinomial = op(
  'multinomial',
  (
    logits: Tensor1D | Tensor2D | TensorLike,
    numSamples: number,
    seed?: number,
    normalized: boolean = false,
  ): Tensor1D | Tensor2D => {
    const scores = toTensor<Tensor>(logits, 'logits');
    const rows = scores.rank === 1 ? scores.reshape([1, scores.size]) : scores;
    const drawn: Tensor2D = run(Multinomial, {logits: rows}, {numSamples, seed, normalized});
    return scores.rank === 1 ? drawn.flatten() : drawn;
  },
);

/**
 * Zeroes each element with probability `rate`, and scales the others to keep the expected sum. Elements share
 * their fate along the axes on which `noiseShape` is 1.
 */
export const dropout = op(
  'dropout',
  (x: Tensor | TensorLike, rate: number, noiseShape?: number[], seed?: number | string): Tensor => {
    const input = toTensor(x, 'x', 'float32');
    if (!(rate >= 0 && rate < 1)) fail(`the rate must be at least 0 and below 1, but is ${rate}.`);
    if (rate === 0) return input;
    const shape =
      noiseShape?.map((length, axis) => length ?? input.shape.at(axis - noiseShape.length)) ?? input.shape;
    if (!sameShape(broadcastShapes(shape, input.shape), input.shape)) {
      fail(`the noise shape ${showShape(shape)} does not broadcast to ${showShape(input.shape)}.`);
    }
    const kept = Math.fround(1 - rate);
    const mask = randomSource(shape, 'float32', () => {
      const values = new Float32Array(sizeOf(shape));
      const uniform = uniformSampler(seed);
      for (let index = 0; index < values.length; index++) {
        values[index] = Number(Math.fround(Math.fround(uniform()) + kept) >= 1) / kept;
      }
      return values;
    });
    return mul(input, mask);
  },
);
