import {backend} from '../core/backend-registry.js';
import type {Scalar} from '../core/types.js';
import {add, div, maximum, mul} from '../ops/arithmetic.js';
import {reciprocal, sqrt} from '../ops/math.js';
import type {LearningRate} from './schedules.js';
import {averaging, filledShare, setting, SlotOptimizer, type Update} from './slot-optimizer.js';

/** Divides the recent mean of each gradient by the root of the recent mean of its square. */
export class AdamOptimizer extends SlotOptimizer {
  static get className(): string {
    return 'Adam';
  }

  static override get parameters(): string[] {
    return ['beta1', 'beta2', 'epsilon'];
  }

  epsilon: number;
  /** Divides by the largest mean of squares so far. Set it before the first step. */
  declare amsgrad?: boolean;

  constructor(
    learningRate: LearningRate,
    public beta1: number,
    public beta2: number,
    epsilon?: number | null,
  ) {
    super(learningRate);
    this.epsilon = epsilon ?? backend().epsilon();
  }

  slotKinds(): string[] {
    return this.amsgrad ? ['m', 'v', 'vhat'] : ['m', 'v'];
  }

  protected startStep(rate: Scalar, taken: Scalar): Update {
    const [averageFirst, averageSecond] = [averaging(() => this.beta1), averaging(() => this.beta2)];
    const correctedRate = div(
      rate,
      filledShare(() => this.beta1, taken),
    );
    const correction = reciprocal(filledShare(() => this.beta2, taken));
    const given = setting(() => this.epsilon);
    // Keras adds epsilon before it corrects the mean.
    const epsilon = this.keras ? mul(given, sqrt(correction)) : given;
    return (gradient, [first, second, largest], squared) => {
      averageSecond(second, squared());
      largest?.assign(maximum(largest, second));
      const spread = sqrt(mul(largest ?? second, correction));
      return div(mul(averageFirst(first, gradient), correctedRate), add(spread, epsilon));
    };
  }
}
