import type {Tensor} from '../../../core/tensor.js';
import {div, mul} from '../../../ops/arithmetic.js';
import {ones} from '../../../ops/filling.js';
import {gather} from '../../../ops/gathering.js';
import {notEqual, where} from '../../../ops/logic.js';
import {neg} from '../../../ops/math.js';
import {sum} from '../../../ops/reduction.js';
import {logSoftmax} from '../../../ops/softmax.js';
import {choose} from '../arguments.js';
import type {Attributes} from '../attributes.js';
import type {Executor} from '../executor.js';
import {integers} from '../indices.js';
import {moveAxis} from '../layouts.js';

function likelihoodLoss(
  [logs, targets, classWeights]: Tensor[],
  {ignore_index, reduction = 'mean'}: Attributes,
): Tensor {
  const counts =
    ignore_index === undefined ? ones(targets.shape, 'bool') : notEqual(targets, integers(ignore_index));
  const classes = where(counts, targets, integers(0));
  const weights = where(counts, classWeights ? gather(classWeights, classes) : 1, 0);
  const last = logs.rank - 1;
  const picked = gather(moveAxis(logs, 1, last), classes.reshape([...classes.shape, 1]), last, last);
  const losses = where(counts, mul(neg(picked.reshape(classes.shape)), weights), 0);
  return choose<() => Tensor>('reduction', reduction, {
    none: () => losses,
    sum: () => sum(losses),
    mean: () => div(sum(losses), sum(weights)),
  })();
}

export const NegativeLogLikelihoodLoss: Executor = likelihoodLoss;

export const SoftmaxCrossEntropyLoss: Executor = ([scores, ...rest], attrs) => {
  const logs = logSoftmax(scores, 1);
  return [likelihoodLoss([logs, ...rest], attrs), logs];
};
