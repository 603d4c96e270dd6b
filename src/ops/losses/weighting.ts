import {asDataType, toTensor} from '../../core/conversion.js';
import {fail} from '../../core/errors.js';
import {op} from '../../core/operation.js';
import type {Tensor} from '../../core/tensor.js';
import type {TensorLike} from '../../core/types.js';
import {divNoNan, mul} from '../arithmetic.js';
import {notEqual} from '../logic.js';
import {sum} from '../reduction.js';

/** How the weighted losses of a batch become the result. */
export enum Reduction {
  /** They are returned as they are. */
  NONE,
  /** Their sum, divided by the sum of the weights. */
  MEAN,
  /** Their sum. */
  SUM,
  /** Their sum, divided by the number of weights that are not zero. */
  SUM_BY_NONZERO_WEIGHTS,
}

/** Multiplies losses by weights, which broadcast, and reduces them. If no weight counts, the result is 0. */
export const computeWeightedLoss = op(
  'computeWeightedLoss',
  <T extends Tensor, O extends Tensor>(
    losses: T | TensorLike,
    weights?: Tensor | TensorLike,
    reduction: Reduction = Reduction.SUM_BY_NONZERO_WEIGHTS,
  ): O => {
    if (typeof reduction !== 'number' || !(reduction in Reduction))
      fail(`${reduction} is not a member of Reduction.`);
    const unweighted = toTensor(losses, 'losses');
    const factors = weights == null ? undefined : asDataType(toTensor(weights, 'weights'), 'float32');
    const weighted = (factors ? mul(unweighted, factors) : unweighted) as O;
    if (reduction === Reduction.NONE) return weighted;
    if (reduction === Reduction.SUM) return sum(weighted);
    if (!factors) return divNoNan(sum(weighted), weighted.size);
    const counted = sum(reduction === Reduction.MEAN ? factors : notEqual(factors, 0));
    return divNoNan(sum(weighted), mul(counted, weighted.size / factors.size || 0));
  },
);
