import type {Scalar} from '../core/types.js';
import {mul} from '../ops/arithmetic.js';
import {SlotOptimizer, type Update} from './slot-optimizer.js';

/** Stochastic gradient descent. */
export class SGDOptimizer extends SlotOptimizer {
  static get className(): string {
    return 'SGD';
  }

  slotKinds(): string[] {
    return [];
  }

  protected startStep(rate: Scalar): Update {
    return (gradient) => mul(gradient, rate);
  }
}
