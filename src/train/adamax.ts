import {backend} from '../core/backend-registry.js';
import type {Scalar} from '../core/types.js';
import {add, div, maximum, mul} from '../ops/arithmetic.js';
import {abs} from '../ops/math.js';
import type {LearningRate} from './schedules.js';
import {averaging, filledShare, setting, SlotOptimizer, type Update} from './slot-optimizer.js';

/** Divides the recent mean of each gradient by its largest recent size. */
export class AdamaxOptimizer extends SlotOptimizer {
  static get className(): string {
    return 'Adamax';
  }

  static override get parameters(): string[] {
    return ['beta1', 'beta2', 'epsilon', 'decay'];
  }

  epsilon: number;

  constructor(
    learningRate: LearningRate,
    public beta1: number,
    public beta2: number,
    epsilon?: number | null,
    public decay = 0,
  ) {
    super(learningRate);
    this.epsilon = epsilon ?? backend().epsilon();
  }

  slotKinds(): string[] {
    return ['m', 'v'];
  }

  protected startStep(rate: Scalar, taken: Scalar): Update {
    const average = averaging(() => this.beta1);
    const slowing = add(
      mul(
        taken,
        setting(() => this.decay),
      ),
      1,
    );
    const correctedRate = div(
      rate,
      mul(
        slowing,
        filledShare(() => this.beta1, taken),
      ),
    );
    const [beta2, epsilon] = [setting(() => this.beta2), setting(() => this.epsilon)];
    return (gradient, [first, largest]) => {
      largest.assign(maximum(mul(largest, beta2), abs(gradient)));
      return div(mul(average(first, gradient), correctedRate), add(largest, epsilon));
    };
  }
}
