import {backend} from '../core/backend-registry.js';
import type {ConfigDict, Serializable, SerializableConstructor} from '../core/serializable.js';
import type {Scalar} from '../core/types.js';
import {add, div, mul, sub} from '../ops/arithmetic.js';
import {sqrt, square} from '../ops/math.js';
import {averaging, setting, SlotOptimizer, type Update} from './slot-optimizer.js';

/** Divides each gradient by the root of the recent mean of its square or, when centered, of its variance. */
export class RMSPropOptimizer extends SlotOptimizer {
  static get className(): string {
    return 'RMSProp';
  }

  epsilon: number;

  constructor(
    learningRate: number,
    public decay = 0.9,
    public momentum = 0,
    epsilon?: number | null,
    public centered = false,
  ) {
    super(learningRate);
    this.epsilon = epsilon ?? backend().epsilon();
  }

  static override fromConfig<T extends Serializable>(cls: SerializableConstructor<T>, config: ConfigDict): T {
    return new cls(config.learningRate, config.decay, config.momentum, config.epsilon, config.centered);
  }

  getConfig(): ConfigDict {
    const {learningRate, decay, momentum, epsilon, centered} = this;
    return {learningRate, decay, momentum, epsilon, centered};
  }

  protected slotKinds(): string[] {
    return this.centered ? ['rms', 'momentum', 'mg'] : ['rms', 'momentum'];
  }

  protected startStep(rate: Scalar): Update {
    const average = averaging(() => this.decay);
    const [momentum, epsilon] = [setting(() => this.momentum), setting(() => this.epsilon)];
    return (gradient, [squares, velocity, mean]) => {
      average(squares, square(gradient));
      const variance = mean ? sub(squares, square(average(mean, gradient))) : squares;
      velocity.assign(add(mul(velocity, momentum), div(mul(gradient, rate), sqrt(add(variance, epsilon)))));
      return velocity;
    };
  }
}
