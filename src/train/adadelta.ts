import {backend} from '../core/backend-registry.js';
import type {ConfigDict, Serializable, SerializableConstructor} from '../core/serializable.js';
import type {Scalar} from '../core/types.js';
import {add, div, mul} from '../ops/arithmetic.js';
import {sqrt, square} from '../ops/math.js';
import {averaging, setting, SlotOptimizer, type Update} from './slot-optimizer.js';

/** Scales each gradient by the ratio of the recent sizes of updates and of gradients. */
export class AdadeltaOptimizer extends SlotOptimizer {
  static get className(): string {
    return 'Adadelta';
  }

  epsilon: number;

  constructor(
    learningRate: number,
    public rho: number,
    epsilon?: number | null,
  ) {
    super(learningRate);
    this.epsilon = epsilon ?? backend().epsilon();
  }

  static override fromConfig<T extends Serializable>(cls: SerializableConstructor<T>, config: ConfigDict): T {
    return new cls(config.learningRate, config.rho, config.epsilon);
  }

  getConfig(): ConfigDict {
    const {learningRate, rho, epsilon} = this;
    return {learningRate, rho, epsilon};
  }

  protected slotKinds(): string[] {
    return ['accum_grad', 'accum_var'];
  }

  protected startStep(rate: Scalar): Update {
    const average = averaging(() => this.rho);
    const epsilon = setting(() => this.epsilon);
    return (gradient, [gradients, updates]) => {
      // As in TensorFlow.js, the ratio does not yet count this step's gradient.
      const update = mul(div(sqrt(add(updates, epsilon)), sqrt(add(gradients, epsilon))), gradient);
      average(gradients, square(gradient));
      average(updates, square(update));
      return mul(update, rate);
    };
  }
}
