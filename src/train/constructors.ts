import {AdadeltaOptimizer} from './adadelta.js';
import {AdagradOptimizer} from './adagrad.js';
import {AdamOptimizer} from './adam.js';
import {AdamaxOptimizer} from './adamax.js';
import {MomentumOptimizer} from './momentum.js';
import {RMSPropOptimizer} from './rmsprop.js';
import {SGDOptimizer} from './sgd.js';

/** Stochastic gradient descent. */
export function sgd(learningRate: number): SGDOptimizer {
  return new SGDOptimizer(learningRate);
}

/** Gradient descent with momentum. */
export function momentum(learningRate: number, momentum: number, useNesterov = false): MomentumOptimizer {
  return new MomentumOptimizer(learningRate, momentum, useNesterov);
}

/** RMSProp. */
export function rmsprop(
  learningRate: number,
  decay = 0.9,
  momentum = 0,
  epsilon?: number | null,
  centered = false,
): RMSPropOptimizer {
  return new RMSPropOptimizer(learningRate, decay, momentum, epsilon, centered);
}

/** Adam. */
export function adam(
  learningRate = 0.001,
  beta1 = 0.9,
  beta2 = 0.999,
  epsilon?: number | null,
): AdamOptimizer {
  return new AdamOptimizer(learningRate, beta1, beta2, epsilon);
}

/** Adadelta. */
export function adadelta(learningRate = 0.001, rho = 0.95, epsilon?: number | null): AdadeltaOptimizer {
  return new AdadeltaOptimizer(learningRate, rho, epsilon);
}

/** Adamax. */
export function adamax(
  learningRate = 0.002,
  beta1 = 0.9,
  beta2 = 0.999,
  epsilon?: number | null,
  decay = 0,
): AdamaxOptimizer {
  return new AdamaxOptimizer(learningRate, beta1, beta2, epsilon, decay);
}

/** Adagrad. */
export function adagrad(learningRate: number, initialAccumulatorValue = 0.1): AdagradOptimizer {
  return new AdagradOptimizer(learningRate, initialAccumulatorValue);
}
