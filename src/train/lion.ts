import type {Scalar} from '../core/types.js';
import {add, mul, sub} from '../ops/arithmetic.js';
import {sign} from '../ops/math.js';
import type {LearningRate} from './schedules.js';
import {averaging, setting, SlotOptimizer, type Update} from './slot-optimizer.js';

/** Steps by the sign of a mix of each gradient and its recent mean. */
export class LionOptimizer extends SlotOptimizer {
  static get className(): string {
    return 'Lion';
  }

  static override get parameters(): string[] {
    return ['beta1', 'beta2'];
  }

  constructor(
    learningRate: LearningRate,
    public beta1 = 0.9,
    public beta2 = 0.99,
  ) {
    super(learningRate);
  }

  slotKinds(): string[] {
    return ['momentum'];
  }

  protected startStep(rate: Scalar): Update {
    const [beta1, average] = [setting(() => this.beta1), averaging(() => this.beta2)];
    return (gradient, [mean]) => {
      const direction = sign(add(mul(mean, beta1), mul(gradient, sub(1, beta1))));
      average(mean, gradient);
      return mul(direction, rate);
    };
  }
}
