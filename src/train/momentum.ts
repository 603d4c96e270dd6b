import type {ConfigDict, Serializable, SerializableConstructor} from '../core/serializable.js';
import type {Scalar} from '../core/types.js';
import {add, mul} from '../ops/arithmetic.js';
import {SGDOptimizer} from './sgd.js';
import {setting, type Update} from './slot-optimizer.js';

/** Gradient descent along a velocity that each gradient adds to. */
export class MomentumOptimizer extends SGDOptimizer {
  static override get className(): string {
    return 'Momentum';
  }

  constructor(
    learningRate: number,
    public momentum: number,
    public useNesterov = false,
  ) {
    super(learningRate);
  }

  static override fromConfig<T extends Serializable>(cls: SerializableConstructor<T>, config: ConfigDict): T {
    return new cls(config.learningRate, config.momentum, config.useNesterov);
  }

  override getConfig(): ConfigDict {
    const {learningRate, momentum, useNesterov} = this;
    return {learningRate, momentum, useNesterov};
  }

  /** Changes the momentum from the next step on. */
  setMomentum(momentum: number): void {
    this.momentum = momentum;
  }

  protected override slotKinds(): string[] {
    return ['momentum'];
  }

  protected override startStep(rate: Scalar): Update {
    const momentum = setting(() => this.momentum);
    return (gradient, [velocity]) => {
      velocity.assign(add(mul(velocity, momentum), gradient));
      return mul(this.useNesterov ? add(gradient, mul(velocity, momentum)) : velocity, rate);
    };
  }
}
