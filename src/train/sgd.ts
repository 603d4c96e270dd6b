import type {ConfigDict, Serializable, SerializableConstructor} from '../core/serializable.js';
import type {Scalar} from '../core/types.js';
import {mul} from '../ops/arithmetic.js';
import {SlotOptimizer, type Update} from './slot-optimizer.js';

/** Stochastic gradient descent. */
export class SGDOptimizer extends SlotOptimizer {
  static get className(): string {
    return 'SGD';
  }

  static override fromConfig<T extends Serializable>(cls: SerializableConstructor<T>, config: ConfigDict): T {
    return new cls(config.learningRate);
  }

  getConfig(): ConfigDict {
    const {learningRate} = this;
    return {learningRate};
  }

  protected slotKinds(): string[] {
    return [];
  }

  protected startStep(rate: Scalar): Update {
    return (gradient) => mul(gradient, rate);
  }
}
