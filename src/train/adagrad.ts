import {backend} from '../core/backend-registry.js';
import type {ConfigDict, Serializable, SerializableConstructor} from '../core/serializable.js';
import type {Scalar} from '../core/types.js';
import {add, div, mul} from '../ops/arithmetic.js';
import {sqrt, square} from '../ops/math.js';
import {setting, SlotOptimizer, type Update} from './slot-optimizer.js';

/** Divides each gradient by the root of the sum of its squares so far. */
export class AdagradOptimizer extends SlotOptimizer {
  static get className(): string {
    return 'Adagrad';
  }

  constructor(
    learningRate: number,
    public initialAccumulatorValue = 0.1,
  ) {
    super(learningRate);
  }

  static override fromConfig<T extends Serializable>(cls: SerializableConstructor<T>, config: ConfigDict): T {
    return new cls(config.learningRate, config.initialAccumulatorValue);
  }

  getConfig(): ConfigDict {
    const {learningRate, initialAccumulatorValue} = this;
    return {learningRate, initialAccumulatorValue};
  }

  protected override initialSlotValue(): number {
    return this.initialAccumulatorValue;
  }

  protected slotKinds(): string[] {
    return ['accumulator'];
  }

  protected startStep(rate: Scalar): Update {
    const epsilon = setting(() => backend().epsilon());
    return (gradient, [squares]) => {
      squares.assign(add(squares, square(gradient)));
      return mul(div(gradient, sqrt(add(squares, epsilon))), rate);
    };
  }
}
