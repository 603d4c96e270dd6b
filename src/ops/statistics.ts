import {asDataType, toTensor} from '../core/conversion.js';
import {fail} from '../core/errors.js';
import {op} from '../core/operation.js';
import {parseAxes, showShape} from '../core/shapes.js';
import type {Tensor} from '../core/tensor.js';
import type {TensorLike} from '../core/types.js';
import {reducedShape} from '../contracts/geometry/lanes.js';
import {add, squaredDifference, sub} from './arithmetic.js';
import {isFinite, where} from './logic.js';
import {abs, exp, log, sqrt, square} from './math.js';
import {max, mean, min, sum} from './reduction.js';

/** `log(sum(exp(x)))` over some axes, by default all, without overflow. */
export const logSumExp = op(
  'logSumExp',
  <T extends Tensor>(x: Tensor | TensorLike, axis?: number | number[] | null, keepDims?: boolean): T => {
    const input = asDataType(toTensor(x, 'x'), 'float32');
    const greatest = max(input, axis, true);
    // An infinity less itself would be NaN.
    const shift = where(isFinite(greatest), greatest, 0);
    return add(log(sum(exp(sub(input, shift)), axis, true)), shift).reshape(
      reducedShape(input.shape, axis, keepDims),
    );
  },
);

/** The mean and the variance over some axes, by default all. */
export const moments = op(
  'moments',
  (
    x: Tensor | TensorLike,
    axis?: number | number[] | null,
    keepDims?: boolean,
  ): {mean: Tensor; variance: Tensor} => {
    const input = toTensor(x, 'x');
    const center = mean(input, axis, true);
    const variance = mean(squaredDifference(input, center), axis, keepDims);
    return {mean: center.reshape(variance.shape), variance};
  },
);

/** The square root of the sum of squared magnitudes over some axes, by default all. */
export const euclideanNorm = op(
  'euclideanNorm',
  (x: Tensor | TensorLike, axis?: number | number[] | null, keepDims?: boolean): Tensor => {
    const input = toTensor(x, 'x');
    return sqrt(
      sum(square(input.dtype === 'complex64' ? abs(input) : asDataType(input, 'float32')), axis, keepDims),
    );
  },
);

function vectorNorm(x: Tensor, ord: number | string, axes: number[]): Tensor {
  if (ord === 'euclidean' || ord === 2) return euclideanNorm(x, axes);
  if (ord === 1) return sum(abs(x), axes);
  if (ord === Infinity) return max(abs(x), axes);
  if (ord === -Infinity) return min(abs(x), axes);
  return fail(`the norms of a vector are 1, 2, Infinity, -Infinity and 'euclidean', but got ${ord}.`);
}

function matrixNorm(x: Tensor, ord: number | string, axes: number[]): Tensor {
  const [rows, columns] = axes;
  if (ord === 'euclidean' || ord === 'fro') return euclideanNorm(x, axes);
  if (ord === 1) return max(sum(abs(x), rows, true), axes);
  if (ord === Infinity) return max(sum(abs(x), columns, true), axes);
  if (ord === -Infinity) return min(sum(abs(x), columns, true), axes);
  return fail(`the norms of a matrix are 1, Infinity, -Infinity, 'fro' and 'euclidean', but got ${ord}.`);
}

/** The norm of order `ord`: of the vectors along one axis, of the matrices along two, or of all elements as one vector. */
export const norm = op(
  'norm',
  (
    x: Tensor | TensorLike,
    ord: number | 'euclidean' | 'fro' = 'euclidean',
    axis?: number | number[] | null,
    keepDims?: boolean,
  ): Tensor => {
    const input = toTensor(x, 'x');
    if (input.rank === 0) return abs(input);
    const axes = parseAxes(axis, input.rank);
    const isVector = axis == null || axes.length === 1;
    if (!isVector && axes.length !== 2) fail(`a norm takes one axis or two, but got ${showShape(axes)}.`);
    return (isVector ? vectorNorm : matrixNorm)(input, ord, axes).reshape(
      reducedShape(input.shape, axes, keepDims),
    );
  },
);
