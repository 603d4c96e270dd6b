import {backend} from '../core/backend-registry.js';
import type {Scalar} from '../core/types.js';
import {add, div, mul} from '../ops/arithmetic.js';
import {sqrt} from '../ops/math.js';
import type {LearningRate} from './schedules.js';
import {setting, SlotOptimizer, type Update} from './slot-optimizer.js';

/** Divides each gradient by the root of the sum of its squares so far. */
export class AdagradOptimizer extends SlotOptimizer {
  static get className(): string {
    return 'Adagrad';
  }

  static override get parameters(): string[] {
    return ['initialAccumulatorValue', 'epsilon'];
  }

  constructor(
    learningRate: LearningRate,
    public initialAccumulatorValue = 0.1,
    public epsilon?: number,
  ) {
    super(learningRate);
  }

  protected override initialSlotValue(): number {
    return this.initialAccumulatorValue;
  }

  slotKinds(): string[] {
    return ['accumulator'];
  }

  protected startStep(rate: Scalar): Update {
    const epsilon = setting(() => this.epsilon ?? backend().epsilon());
    return (gradient, [squares], squared) => {
      squares.assign(add(squares, squared()));
      return mul(div(gradient, sqrt(add(squares, epsilon))), rate);
    };
  }
}
