import type {Tensor} from '../core/tensor.js';
import type {Scalar} from '../core/types.js';
import {add, div, mul, pow, sub} from '../ops/arithmetic.js';
import {tensor1d} from '../ops/creation.js';
import {greater, where} from '../ops/logic.js';
import {sqrt} from '../ops/math.js';
import {prod} from '../ops/reduction.js';
import {AdamOptimizer} from './adam.js';
import {averaging, filledShare, setting, type Update} from './slot-optimizer.js';

/** After so many steps the product of the momenta is nothing beside 1. */
const TERMS = 256;

function momentumAt(step: Tensor, beta1: Tensor): Tensor {
  return mul(sub(1, mul(pow(0.96, step), 0.5)), beta1);
}

/** Adam with Nesterov's momentum. */
export class NadamOptimizer extends AdamOptimizer {
  static override get className(): string {
    return 'Nadam';
  }

  /** The product of the momenta of the first steps, which Keras keeps as state. */
  productOfMomenta(steps: Tensor): Tensor {
    const all = tensor1d(Float32Array.from({length: TERMS}, (_, at) => at + 1));
    const momenta = momentumAt(
      all,
      setting(() => this.beta1),
    );
    return prod(where(greater(all, steps), 1, momenta));
  }

  protected override startStep(rate: Scalar, taken: Scalar): Update {
    const [averageFirst, averageSecond] = [averaging(() => this.beta1), averaging(() => this.beta2)];
    const [beta1, epsilon] = [setting(() => this.beta1), setting(() => this.epsilon)];
    const [now, next] = [1, 2].map((ahead) => momentumAt(add(taken, ahead), beta1));
    const product = this.productOfMomenta(add(taken, 1));
    const ofMean = mul(div(next, sub(1, mul(product, next))), rate);
    const ofGradient = mul(div(sub(1, now), sub(1, product)), rate);
    const filled = filledShare(() => this.beta2, taken);
    return (gradient, [first, second], squared) =>
      div(
        add(mul(averageFirst(first, gradient), ofMean), mul(gradient, ofGradient)),
        add(sqrt(div(averageSecond(second, squared()), filled)), epsilon),
      );
  }
}
