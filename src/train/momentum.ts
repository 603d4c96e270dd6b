import type {Scalar} from '../core/types.js';
import {add, mul} from '../ops/arithmetic.js';
import {neg} from '../ops/math.js';
import type {LearningRate} from './schedules.js';
import {SGDOptimizer} from './sgd.js';
import {setting, type Update} from './slot-optimizer.js';

/** Gradient descent along a velocity that each gradient adds to. */
export class MomentumOptimizer extends SGDOptimizer {
  static override get className(): string {
    return 'Momentum';
  }

  static override get parameters(): string[] {
    return ['momentum', 'useNesterov'];
  }

  constructor(
    learningRate: LearningRate,
    public momentum: number,
    public useNesterov = false,
  ) {
    super(learningRate);
  }

  /** Changes the momentum from the next step on. */
  setMomentum(momentum: number): void {
    this.momentum = momentum;
  }

  override slotKinds(): string[] {
    return ['momentum'];
  }

  protected override startStep(rate: Scalar): Update {
    const momentum = setting(() => this.momentum);
    return (gradient, [velocity]) => {
      // Keras's velocity is that of the weights, so it remembers earlier learning rates.
      const push = this.keras ? mul(gradient, neg(rate)) : gradient;
      velocity.assign(add(mul(velocity, momentum), push));
      const ahead = this.useNesterov ? add(push, mul(velocity, momentum)) : velocity;
      return mul(ahead, this.keras ? -1 : rate);
    };
  }
}
