import {toTensor} from '../core/conversion.js';
import {fail} from '../core/errors.js';
import {op} from '../core/operation.js';
import type {Tensor} from '../core/tensor.js';
import type {Scalar, TensorLike} from '../core/types.js';
import {requireShape} from '../contracts/checks.js';
import {add, div, mul, pow, sub} from './arithmetic.js';

/** Moves the average `v` toward `x`. With `zeroDebias` it makes up for having started at zero `step` steps ago. */
export const movingAverage = op(
  'movingAverage',
  <T extends Tensor>(
    v: T | TensorLike,
    x: T | TensorLike,
    decay: number | Scalar,
    step?: number | Scalar,
    zeroDebias: boolean = true,
  ): T => {
    const average = toTensor(v, 'v');
    const value = toTensor(x, 'x', average.dtype);
    requireShape(value, average.shape, 'x');
    const change = mul(sub(value, average), sub(1, decay));
    if (!zeroDebias) return add(average, change);
    return add(average, div(change, sub(1, pow(decay, step ?? fail('zeroDebias needs the step.')))));
  },
);
