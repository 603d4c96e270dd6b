// Each gives one value for each example, or for each step of it, having reduced the last axis.
import {scoped} from '../../core/scopes.js';
import type {Tensor} from '../../core/tensor.js';
import {clipByValue, relu, softplus} from '../../ops/activation.js';
import {add, div, maximum, minimum, mul, sub} from '../../ops/arithmetic.js';
import {oneHot} from '../../ops/gathering.js';
import {abs, log, log1p, neg, square} from '../../ops/math.js';
import {max, mean, sum} from '../../ops/reduction.js';
import {logSoftmax} from '../../ops/softmax.js';
import type {Serialized} from '../engine/registry.js';
import {l2Normalize} from '../kinds/unit-length.js';

/** Set `traceable` to true on one that only runs ops on its arguments, and the step that uses it is compiled. */
export type LossOrMetricFn = ((yTrue: Tensor, yPred: Tensor) => Tensor) & {
  traceable?: boolean;
  /** Of one with options: its class and the options that are not the defaults. */
  saved?: Serialized;
  /** The plain function that takes the same targets. */
  like?: LossOrMetricFn;
  forLogits?: LossOrMetricFn;
  ignoreClass?: number | null;
  sums?: Sums;
};

/** How a metric is taken over a whole epoch. */
export interface Sums {
  length: number;
  /** A vector of sums over one batch. All three are floats of one shape. */
  of(yTrue: Tensor, yPred: Tensor, weights: Tensor): Tensor;
  result(sums: number[]): number;
}

const EPSILON = 1e-7;

/** A built-in loss or metric. It takes targets of any dtype, and frees its temporaries. */
export function measure(name: string, compute: (yTrue: Tensor, yPred: Tensor) => Tensor): LossOrMetricFn {
  const tidied: LossOrMetricFn = (yTrue, yPred) =>
    scoped(() => compute(yTrue.cast('float32'), yPred.cast('float32')));
  return Object.assign(Object.defineProperty(tidied, 'name', {value: name}), {traceable: true});
}

export function probability(x: Tensor): Tensor {
  return clipByValue(x, EPSILON, 1 - EPSILON);
}

function margin(yTrue: Tensor, yPred: Tensor): Tensor {
  return relu(sub(1, mul(yTrue, yPred)));
}

function crossentropy(yTrue: Tensor, logs: Tensor): Tensor {
  return neg(sum(mul(yTrue, logs), -1));
}

/** Class indices as one-hot vectors of the predictions' shape. */
export function expanded(labels: Tensor, {shape}: Tensor): Tensor {
  return oneHot(labels.flatten().cast('int32'), shape[shape.length - 1], 1, 0, 'float32').reshape(shape);
}

/** The mean of the squared differences. */
export const meanSquaredError = measure('meanSquaredError', (yTrue, yPred) =>
  mean(square(sub(yPred, yTrue)), -1),
);

/** The mean of the absolute differences. */
export const meanAbsoluteError = measure('meanAbsoluteError', (yTrue, yPred) =>
  mean(abs(sub(yPred, yTrue)), -1),
);

/** The mean of the absolute differences, in percent of the targets. */
export const meanAbsolutePercentageError = measure('meanAbsolutePercentageError', (yTrue, yPred) =>
  mul(mean(abs(div(sub(yTrue, yPred), maximum(abs(yTrue), EPSILON))), -1), 100),
);

export const meanSquaredLogarithmicError = measure('meanSquaredLogarithmicError', (yTrue, yPred) =>
  meanSquaredError(log1p(maximum(yTrue, EPSILON)), log1p(maximum(yPred, EPSILON))),
);

export const hinge = measure('hinge', (yTrue, yPred) => mean(margin(yTrue, yPred), -1));

export const squaredHinge = measure('squaredHinge', (yTrue, yPred) => mean(square(margin(yTrue, yPred)), -1));

export const categoricalHinge = measure('categoricalHinge', (yTrue, yPred) =>
  relu(add(sub(max(mul(sub(1, yTrue), yPred), -1), sum(mul(yTrue, yPred), -1)), 1)),
);

export const logcosh = measure('logcosh', (yTrue, yPred) => {
  const error = sub(yPred, yTrue);
  return mean(sub(add(error, softplus(mul(error, -2))), Math.LN2), -1);
});

export const huber = measure('huber', (yTrue, yPred) => {
  const error = abs(sub(yPred, yTrue));
  const quadratic = minimum(error, 1);
  return mean(mul(quadratic, sub(error, mul(quadratic, 0.5))), -1);
});

/** The cross-entropy of one-hot targets and predicted probabilities. */
export const categoricalCrossentropy = measure('categoricalCrossentropy', (yTrue, yPred) =>
  crossentropy(yTrue, log(probability(div(yPred, sum(yPred, -1, true))))),
);

export const sparseCategoricalCrossentropy = measure('sparseCategoricalCrossentropy', (yTrue, yPred) =>
  categoricalCrossentropy(expanded(yTrue, yPred), probability(yPred)),
);

/** The mean cross-entropy of targets of 0 or 1 and predicted probabilities. */
export const binaryCrossentropy = measure('binaryCrossentropy', (yTrue, yPred) => {
  const chance = probability(yPred);
  return neg(mean(add(mul(yTrue, log(chance)), mul(sub(1, yTrue), log1p(neg(chance)))), -1));
});

export const categoricalCrossentropyFromLogits = measure(
  'categoricalCrossentropyFromLogits',
  (yTrue, logits) => crossentropy(yTrue, logSoftmax(logits)),
);

export const sparseCategoricalCrossentropyFromLogits = measure(
  'sparseCategoricalCrossentropyFromLogits',
  (yTrue, logits) => categoricalCrossentropyFromLogits(expanded(yTrue, logits), logits),
);

export const binaryCrossentropyFromLogits = measure('binaryCrossentropyFromLogits', (yTrue, logits) =>
  mean(sub(softplus(logits), mul(yTrue, logits)), -1),
);

export const kullbackLeiblerDivergence = measure('kullbackLeiblerDivergence', (yTrue, yPred) => {
  const [wanted, got] = [yTrue, yPred].map((y) => clipByValue(y, EPSILON, 1));
  return sum(mul(wanted, log(div(wanted, got))), -1);
});

export const poisson = measure('poisson', (yTrue, yPred) =>
  mean(sub(yPred, mul(yTrue, log(add(yPred, EPSILON)))), -1),
);

/** Minus the cosine of the angle between target and prediction. */
export const cosineProximity = measure('cosineProximity', (yTrue, yPred) =>
  neg(sum(mul(l2Normalize(yTrue, -1), l2Normalize(yPred, -1)), -1)),
);
