import {fail} from '../core/errors.js';
import {AdadeltaOptimizer} from './adadelta.js';
import {AdagradOptimizer} from './adagrad.js';
import {AdamOptimizer} from './adam.js';
import {AdamaxOptimizer} from './adamax.js';
import {AdamWOptimizer} from './adamw.js';
import {LionOptimizer} from './lion.js';
import {MomentumOptimizer} from './momentum.js';
import {NadamOptimizer} from './nadam.js';
import {RMSPropOptimizer} from './rmsprop.js';
import type {LearningRate} from './schedules.js';
import {SGDOptimizer} from './sgd.js';

export {
  cosineDecay,
  cosineDecayRestarts,
  exponentialDecay,
  inverseTimeDecay,
  piecewiseConstantDecay,
  polynomialDecay,
  warmUp,
} from './schedules.js';

/** Stochastic gradient descent. */
export function sgd(learningRate: LearningRate): SGDOptimizer {
  return new SGDOptimizer(learningRate);
}

/** Gradient descent with momentum. */
export function momentum(
  learningRate: LearningRate,
  momentum: number,
  useNesterov = false,
): MomentumOptimizer {
  return new MomentumOptimizer(learningRate, momentum, useNesterov);
}

/** RMSProp. */
export function rmsprop(
  learningRate: LearningRate,
  decay = 0.9,
  momentum = 0,
  epsilon?: number | null,
  centered = false,
): RMSPropOptimizer {
  return new RMSPropOptimizer(learningRate, decay, momentum, epsilon, centered);
}

/** Adam. */
export function adam(
  learningRate: LearningRate = 0.001,
  beta1 = 0.9,
  beta2 = 0.999,
  epsilon?: number | null,
): AdamOptimizer {
  return new AdamOptimizer(learningRate, beta1, beta2, epsilon);
}

/**
 * Adam with decay of the weights, as Keras has it and with its defaults.
 * @example
 * const weight = tf.variable(tf.scalar(5));
 * tf.train.adamw(0.1).minimize(() => weight.square());
 * weight.arraySync() < 5; // true
 */
export function adamw(
  learningRate: LearningRate = 0.001,
  weightDecay = 0.004,
  beta1 = 0.9,
  beta2 = 0.999,
  epsilon = 1e-7,
): AdamWOptimizer {
  if (typeof weightDecay !== 'number')
    fail("adamw: 'weightDecay' must be a number. Give other options to the optimizer's configure().");
  return new AdamWOptimizer(learningRate, beta1, beta2, epsilon).configure({weightDecay});
}

/** Adam with Nesterov's momentum. */
export function nadam(
  learningRate: LearningRate = 0.001,
  beta1 = 0.9,
  beta2 = 0.999,
  epsilon = 1e-7,
): NadamOptimizer {
  return new NadamOptimizer(learningRate, beta1, beta2, epsilon);
}

/** Lion, whose steps all have one size. */
export function lion(learningRate: LearningRate = 0.001, beta1 = 0.9, beta2 = 0.99): LionOptimizer {
  return new LionOptimizer(learningRate, beta1, beta2);
}

/** Adadelta. */
export function adadelta(
  learningRate: LearningRate = 0.001,
  rho = 0.95,
  epsilon?: number | null,
): AdadeltaOptimizer {
  return new AdadeltaOptimizer(learningRate, rho, epsilon);
}

/** Adamax. */
export function adamax(
  learningRate: LearningRate = 0.002,
  beta1 = 0.9,
  beta2 = 0.999,
  epsilon?: number | null,
  decay = 0,
): AdamaxOptimizer {
  return new AdamaxOptimizer(learningRate, beta1, beta2, epsilon, decay);
}

/** Adagrad. */
export function adagrad(learningRate: LearningRate, initialAccumulatorValue = 0.1): AdagradOptimizer {
  return new AdagradOptimizer(learningRate, initialAccumulatorValue);
}
