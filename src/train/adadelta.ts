import {backend} from '../core/backend-registry.js';
import type {Scalar} from '../core/types.js';
import {add, div, mul} from '../ops/arithmetic.js';
import {sqrt, square} from '../ops/math.js';
import type {LearningRate} from './schedules.js';
import {averaging, setting, SlotOptimizer, type Update} from './slot-optimizer.js';

/** Scales each gradient by the ratio of the recent sizes of updates and of gradients. */
export class AdadeltaOptimizer extends SlotOptimizer {
  static get className(): string {
    return 'Adadelta';
  }

  static override get parameters(): string[] {
    return ['rho', 'epsilon'];
  }

  epsilon: number;

  constructor(
    learningRate: LearningRate,
    public rho: number,
    epsilon?: number | null,
  ) {
    super(learningRate);
    this.epsilon = epsilon ?? backend().epsilon();
  }

  slotKinds(): string[] {
    return ['accum_grad', 'accum_var'];
  }

  protected startStep(rate: Scalar): Update {
    const average = averaging(() => this.rho);
    const epsilon = setting(() => this.epsilon);
    return (gradient, [gradients, updates], squared) => {
      // In TensorFlow.js the ratio does not yet count this step's gradient.
      if (this.keras) average(gradients, squared());
      const update = mul(div(sqrt(add(updates, epsilon)), sqrt(add(gradients, epsilon))), gradient);
      if (!this.keras) average(gradients, squared());
      average(updates, square(update));
      return mul(update, rate);
    };
  }
}
