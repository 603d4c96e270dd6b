import type {Each} from '../../core/contract.js';
import {Add} from '../../core/contracts.js';
import {run, type Tensor} from '../../core/tensor.js';
import {Multiply, Sub} from '../../contracts/arithmetic.js';
import {Rsqrt} from '../../contracts/math.js';
import {type BatchNormInputs, DEFAULT_VARIANCE_EPSILON} from '../../contracts/normalization.js';
import {constant} from '../../ops/decompositions/constant.js';

/** `(x - mean) * factor + offset`. The mean goes first, so that a large one costs no precision. */
export function batchNorm(
  {x, mean, variance, scale, offset}: Each<BatchNormInputs, Tensor>,
  {varianceEpsilon}: {varianceEpsilon?: number},
): Tensor {
  const spread = run(Add, {a: variance, b: constant(varianceEpsilon ?? DEFAULT_VARIANCE_EPSILON)}, {});
  const inverse = run(Rsqrt, {x: spread}, {});
  const factor = scale ? run(Multiply, {a: inverse, b: scale}, {}) : inverse;
  const y = run(Multiply, {a: run(Sub, {a: x, b: mean}, {}), b: factor}, {});
  return offset ? run(Add, {a: y, b: offset}, {}) : y;
}
