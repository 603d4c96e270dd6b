import {AdamOptimizer} from './adam.js';

/** Keras's Adam, whose weights also decay toward 0 apart from their gradients. */
export class AdamWOptimizer extends AdamOptimizer {
  static override get className(): string {
    return 'AdamW';
  }

  override keras = true;
  override weightDecay = 0.004;
}
