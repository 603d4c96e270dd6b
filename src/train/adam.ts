import {backend} from '../core/backend-registry.js';
import type {ConfigDict, Serializable, SerializableConstructor} from '../core/serializable.js';
import type {Scalar} from '../core/types.js';
import {add, div, mul} from '../ops/arithmetic.js';
import {reciprocal, sqrt, square} from '../ops/math.js';
import {averaging, filledShare, setting, SlotOptimizer, type Update} from './slot-optimizer.js';

/** Divides the recent mean of each gradient by the root of the recent mean of its square. */
export class AdamOptimizer extends SlotOptimizer {
  static get className(): string {
    return 'Adam';
  }

  epsilon: number;

  constructor(
    learningRate: number,
    public beta1: number,
    public beta2: number,
    epsilon?: number | null,
  ) {
    super(learningRate);
    this.epsilon = epsilon ?? backend().epsilon();
  }

  static override fromConfig<T extends Serializable>(cls: SerializableConstructor<T>, config: ConfigDict): T {
    return new cls(config.learningRate, config.beta1, config.beta2, config.epsilon);
  }

  getConfig(): ConfigDict {
    const {learningRate, beta1, beta2, epsilon} = this;
    return {learningRate, beta1, beta2, epsilon};
  }

  protected slotKinds(): string[] {
    return ['m', 'v'];
  }

  protected startStep(rate: Scalar, taken: Scalar): Update {
    const [averageFirst, averageSecond] = [averaging(() => this.beta1), averaging(() => this.beta2)];
    const correctedRate = div(
      rate,
      filledShare(() => this.beta1, taken),
    );
    const correction = reciprocal(filledShare(() => this.beta2, taken));
    const epsilon = setting(() => this.epsilon);
    return (gradient, [first, second]) => {
      const spread = sqrt(mul(averageSecond(second, square(gradient)), correction));
      return div(mul(averageFirst(first, gradient), correctedRate), add(spread, epsilon));
    };
  }
}
