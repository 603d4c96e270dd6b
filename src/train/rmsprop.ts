import {backend} from '../core/backend-registry.js';
import type {Scalar} from '../core/types.js';
import {add, div, mul, sub} from '../ops/arithmetic.js';
import {sqrt, square} from '../ops/math.js';
import type {LearningRate} from './schedules.js';
import {averaging, setting, SlotOptimizer, type Update} from './slot-optimizer.js';

/** Divides each gradient by the root of the recent mean of its square or, when centered, of its variance. */
export class RMSPropOptimizer extends SlotOptimizer {
  static get className(): string {
    return 'RMSProp';
  }

  static override get parameters(): string[] {
    return ['decay', 'momentum', 'epsilon', 'centered'];
  }

  epsilon: number;

  constructor(
    learningRate: LearningRate,
    public decay = 0.9,
    public momentum = 0,
    epsilon?: number | null,
    public centered = false,
  ) {
    super(learningRate);
    this.epsilon = epsilon ?? backend().epsilon();
  }

  slotKinds(): string[] {
    return this.centered ? ['rms', 'momentum', 'mg'] : ['rms', 'momentum'];
  }

  protected startStep(rate: Scalar): Update {
    const average = averaging(() => this.decay);
    const [momentum, epsilon] = [setting(() => this.momentum), setting(() => this.epsilon)];
    return (gradient, [squares, velocity, mean], squared) => {
      average(squares, squared());
      const variance = mean ? sub(squares, square(average(mean, gradient))) : squares;
      velocity.assign(add(mul(velocity, momentum), div(mul(gradient, rate), sqrt(add(variance, epsilon)))));
      return velocity;
    };
  }
}
