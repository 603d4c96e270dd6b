import {requireRank} from '../contracts/checks.js';
import {DEFAULT_VARIANCE_EPSILON, FusedBatchNorm, LRN} from '../contracts/normalization.js';
import {toTensor} from '../core/conversion.js';
import {fail} from '../core/errors.js';
import {op} from '../core/operation.js';
import {showShape} from '../core/shapes.js';
import {run, type Tensor} from '../core/tensor.js';
import type {Rank, Tensor1D, Tensor3D, Tensor4D, TensorLike} from '../core/types.js';
import {toFloats} from './arguments/floats.js';
import {asBatch} from './arguments/windows.js';

type Statistic<R extends Rank> = Tensor<R> | Tensor1D | TensorLike;

/** @inline */
type BatchNorm<R extends Rank> = (
  x: Tensor<R> | TensorLike,
  mean: Statistic<R>,
  variance: Statistic<R>,
  offset?: Statistic<R>,
  scale?: Statistic<R>,
  varianceEpsilon?: number,
) => Tensor<R>;

/** `(x - mean) / sqrt(variance + varianceEpsilon) * scale + offset`, each broadcast to `x`. */
export const batchNorm = op(
  'batchNorm',
  <R extends Rank>(
    x: Tensor<R> | TensorLike,
    mean: Statistic<R>,
    variance: Statistic<R>,
    offset?: Statistic<R>,
    scale?: Statistic<R>,
    varianceEpsilon?: number,
  ): Tensor<R> => {
    const inputs = {
      x: toFloats(x, 'x'),
      mean: toFloats(mean, 'mean'),
      variance: toFloats(variance, 'variance'),
      ...(scale != null && {scale: toFloats(scale, 'scale')}),
      ...(offset != null && {offset: toFloats(offset, 'offset')}),
    };
    return run(FusedBatchNorm, inputs, {varianceEpsilon: varianceEpsilon ?? DEFAULT_VARIANCE_EPSILON});
  },
);

function batchNormOfRank<R extends Rank>(rank: number): BatchNorm<R> {
  return op<BatchNorm<R>>(`batchNorm${rank}d`, (x, mean, variance, offset, scale, varianceEpsilon) => {
    requireRank(toTensor(x, 'x'), rank, 'x');
    for (const [name, value] of Object.entries({mean, variance, offset, scale})) {
      const shape = value == null ? [1] : toTensor<Tensor>(value, name).shape;
      if (shape.length !== 1 && shape.length !== rank) {
        fail(`the argument '${name}' must have rank 1 or ${rank}, but its shape is ${showShape(shape)}.`);
      }
    }
    return batchNorm(x, mean, variance, offset, scale, varianceEpsilon);
  });
}

/** `batchNorm` of a tensor of rank 2. */
export const batchNorm2d = batchNormOfRank<Rank.R2>(2);

/** `batchNorm` of a tensor of rank 3. */
export const batchNorm3d = batchNormOfRank<Rank.R3>(3);

/** `batchNorm` of a tensor of rank 4. */
export const batchNorm4d = batchNormOfRank<Rank.R4>(4);

/** Divides each value by `(bias + alpha * s) ** beta`, where `s` sums the squares of the channels within `depthRadius`. */
export const localResponseNormalization = op(
  'localResponseNormalization',
  <T extends Tensor3D | Tensor4D>(x: T | TensorLike, depthRadius = 5, bias = 1, alpha = 1, beta = 0.5): T =>
    asBatch(toFloats(x, 'x'), 4, (batch) => run(LRN, {x: batch}, {depthRadius, bias, alpha, beta})),
);
