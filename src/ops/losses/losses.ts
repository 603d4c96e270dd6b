import {asDataType, toTensor} from '../../core/conversion.js';
import {customGrad, type GradSaveFunc} from '../../core/differentiation.js';
import {op} from '../../core/operation.js';
import type {Tensor} from '../../core/tensor.js';
import type {TensorLike} from '../../core/types.js';
import {requireShape} from '../../contracts/checks.js';
import {relu, softplus} from '../activation.js';
import {add, minimum, mul, squaredDifference, sub} from '../arithmetic.js';
import {abs, log, neg} from '../math.js';
import {sum} from '../reduction.js';
import {expandDims} from '../shaping.js';
import {logSoftmax, softmax} from '../softmax.js';
import {computeWeightedLoss, type Reduction} from './weighting.js';

/** Labels and predictions as float32 tensors of one shape. */
function toPair(labels: Tensor | TensorLike, predictions: Tensor | TensorLike): [Tensor, Tensor] {
  const [wanted, got] = [toTensor(labels, 'labels'), toTensor(predictions, 'predictions')];
  requireShape(wanted, got.shape, 'labels');
  return [asDataType(wanted, 'float32'), asDataType(got, 'float32')];
}

/** Moves a share of each label to the even spread over the classes. */
function smoothed(labels: Tensor, share: number, classes: number): Tensor {
  return share === 0 ? labels : add(mul(labels, 1 - share), share / classes);
}

/** The cross entropy of each row. As in TensorFlow, its gradient takes each row of labels to add up to 1. */
function rowCrossEntropy(labels: Tensor, logits: Tensor): Tensor {
  return customGrad((_labels, _logits, save) => {
    (save as GradSaveFunc)([labels, logits]);
    return {
      value: neg(sum(mul(labels, logSoftmax(logits)), -1)),
      gradFunc: (dy, [wanted, scores]) =>
        [neg(logSoftmax(scores)), sub(softmax(scores), wanted)].map((slope) =>
          mul(expandDims(dy, -1), slope),
        ),
    };
  })(labels, logits);
}

/** The distance between each label and its prediction. */
export const absoluteDifference = op(
  'absoluteDifference',
  <T extends Tensor, O extends Tensor>(
    labels: T | TensorLike,
    predictions: T | TensorLike,
    weights?: Tensor | TensorLike,
    reduction?: Reduction,
  ): O => computeWeightedLoss(abs(sub(...toPair(labels, predictions))), weights, reduction),
);

/** The square of the distance between each label and its prediction. */
export const meanSquaredError = op(
  'meanSquaredError',
  <T extends Tensor, O extends Tensor>(
    labels: T | TensorLike,
    predictions: T | TensorLike,
    weights?: Tensor | TensorLike,
    reduction?: Reduction,
  ): O => computeWeightedLoss(squaredDifference(...toPair(labels, predictions)), weights, reduction),
);

/** One minus the dot product along `axis`, for vectors of length 1. */
export const cosineDistance = op(
  'cosineDistance',
  <T extends Tensor, O extends Tensor>(
    labels: T | TensorLike,
    predictions: T | TensorLike,
    axis: number,
    weights?: Tensor | TensorLike,
    reduction?: Reduction,
  ): O =>
    computeWeightedLoss(sub(1, sum(mul(...toPair(labels, predictions)), axis, true)), weights, reduction),
);

/** How far each prediction falls short of a margin of 1 on the side of its label, which is 0 or 1. */
export const hingeLoss = op(
  'hingeLoss',
  <T extends Tensor, O extends Tensor>(
    labels: T | TensorLike,
    predictions: T | TensorLike,
    weights?: Tensor | TensorLike,
    reduction?: Reduction,
  ): O => {
    const [wanted, got] = toPair(labels, predictions);
    return computeWeightedLoss(relu(sub(1, mul(sub(mul(wanted, 2), 1), got))), weights, reduction);
  },
);

/** Half the squared error up to `delta`, and linear beyond it. */
export const huberLoss = op(
  'huberLoss',
  <T extends Tensor, O extends Tensor>(
    labels: T | TensorLike,
    predictions: T | TensorLike,
    weights?: Tensor | TensorLike,
    delta: number = 1,
    reduction?: Reduction,
  ): O => {
    const [wanted, got] = toPair(labels, predictions);
    const error = abs(sub(got, wanted));
    const near = minimum(error, delta);
    return computeWeightedLoss(mul(near, sub(error, mul(near, 0.5))), weights, reduction);
  },
);

/** The cross entropy of predicted probabilities. `epsilon` keeps the logarithms finite. */
export const logLoss = op(
  'logLoss',
  <T extends Tensor, O extends Tensor>(
    labels: T | TensorLike,
    predictions: T | TensorLike,
    weights?: Tensor | TensorLike,
    epsilon: number = 1e-7,
    reduction?: Reduction,
  ): O => {
    const [wanted, got] = toPair(labels, predictions);
    const term = (label: Tensor, probability: Tensor): Tensor => mul(label, log(add(probability, epsilon)));
    return computeWeightedLoss(
      neg(add(term(wanted, got), term(sub(1, wanted), sub(1, got)))),
      weights,
      reduction,
    );
  },
);

/** The cross entropy of the sigmoid of each logit, for classes that do not exclude each other. */
export const sigmoidCrossEntropy = op(
  'sigmoidCrossEntropy',
  <T extends Tensor, O extends Tensor>(
    multiClassLabels: T | TensorLike,
    logits: T | TensorLike,
    weights?: Tensor | TensorLike,
    labelSmoothing: number = 0,
    reduction?: Reduction,
  ): O => {
    const [wanted, got] = toPair(multiClassLabels, logits);
    const soft = smoothed(wanted, labelSmoothing, 2);
    return computeWeightedLoss(
      add(mul(soft, softplus(neg(got))), mul(sub(1, soft), softplus(got))),
      weights,
      reduction,
    );
  },
);

/** The cross entropy of the softmax of the logits along the last axis. */
export const softmaxCrossEntropy = op(
  'softmaxCrossEntropy',
  <T extends Tensor, O extends Tensor>(
    onehotLabels: T | TensorLike,
    logits: T | TensorLike,
    weights?: Tensor | TensorLike,
    labelSmoothing: number = 0,
    reduction?: Reduction,
  ): O => {
    const [wanted, got] = toPair(onehotLabels, logits);
    const soft = smoothed(wanted, labelSmoothing, wanted.shape[wanted.rank - 1]);
    return computeWeightedLoss(rowCrossEntropy(soft, got), weights, reduction);
  },
);
