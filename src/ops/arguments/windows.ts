import {fail} from '../../core/errors.js';
import {showShape} from '../../core/shapes.js';
import type {Tensor} from '../../core/tensor.js';

/** Runs `action` on a batch of `rank` axes. One example, with an axis fewer, goes in and comes out as such. */
export function asBatch<T extends Tensor>(x: T, rank: number, action: (batch: Tensor) => Tensor): T {
  if (x.rank === rank) return action(x) as T;
  if (x.rank !== rank - 1) {
    fail(`the input must have rank ${rank - 1} or ${rank}, but its shape is ${showShape(x.shape)}.`);
  }
  const result = action(x.reshape([1, ...x.shape]));
  return result.reshape(result.shape.slice(1)) as T;
}
