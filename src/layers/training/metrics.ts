import type {Tensor} from '../../core/tensor.js';
import {add, div, divNoNan, mul, sub} from '../../ops/arithmetic.js';
import {equal, greater, less} from '../../ops/logic.js';
import {square} from '../../ops/math.js';
import {argMax, mean, sum} from '../../ops/reduction.js';
import {expanded, meanAbsolutePercentageError, meanSquaredError, measure} from './losses.js';

function matches(a: Tensor, b: Tensor | number): Tensor {
  return equal(a, b).cast('float32');
}

/** Of the places where `counted` is 1, the share where `other` is 1 and not 0. */
function hitRate(counted: Tensor, other: Tensor): Tensor {
  const hits = sum(mul(matches(counted, 1), matches(other, 1)));
  const misses = sum(mul(matches(counted, 1), matches(other, 0)));
  return divNoNan(hits, add(hits, misses));
}

// A metric is logged under the name of its function, so each alias is a function of its own.

/** The mean squared error. */
export const mse = measure('mse', meanSquaredError);
/** The mean squared error. */
export const MSE = measure('MSE', meanSquaredError);
/** The mean absolute percentage error. */
export const mape = measure('mape', meanAbsolutePercentageError);
/** The mean absolute percentage error. */
export const MAPE = measure('MAPE', meanAbsolutePercentageError);

/** The share of predictions that lie on the right side of 0.5. */
export const binaryAccuracy = measure('binaryAccuracy', (yTrue, yPred) =>
  mean(matches(yTrue, greater(yPred, 0.5).cast('float32')), -1),
);

/** 1 where the likeliest class is that of the one-hot target, and 0 elsewhere. */
export const categoricalAccuracy = measure('categoricalAccuracy', (yTrue, yPred) =>
  matches(argMax(yTrue, -1), argMax(yPred, -1)),
);

/** 1 where the likeliest class has the index that the target gives, and 0 elsewhere. */
export const sparseCategoricalAccuracy = measure('sparseCategoricalAccuracy', (yTrue, yPred) =>
  matches(yTrue.reshape(yPred.shape.slice(0, -1)), argMax(yPred, -1).cast('float32')),
);

/** Whether the class of a one-hot target is among the `k` likeliest. */
export function isInTop(k: number, yTrue: Tensor, yPred: Tensor): Tensor {
  const score = sum(mul(expanded(argMax(yTrue, -1), yPred), yPred), -1, true);
  return less(sum(greater(yPred, score).cast('float32'), -1), k).cast('float32');
}

export const topKCategoricalAccuracy = measure('topKCategoricalAccuracy', (yTrue, yPred) =>
  isInTop(5, yTrue, yPred),
);

export const sparseTopKCategoricalAccuracy = measure('sparseTopKCategoricalAccuracy', (yTrue, yPred) =>
  topKCategoricalAccuracy(expanded(yTrue, yPred), yPred),
);

/** The share of predicted ones that are right. Predictions must be 0 or 1. */
export const precision = measure('precision', (yTrue, yPred) => hitRate(yPred, yTrue));

/** The share of true ones that are predicted. Predictions must be 0 or 1. */
export const recall = measure('recall', (yTrue, yPred) => hitRate(yTrue, yPred));

/** The share of the targets' variance that the predictions explain. */
export const r2Score = measure('r2Score', (yTrue, yPred) =>
  sub(1, div(sum(square(sub(yTrue, yPred))), sum(square(sub(yTrue, mean(yTrue)))))),
);
