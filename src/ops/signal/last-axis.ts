import type {Tensor} from '../../core/tensor.js';
import {pad} from '../padding.js';
import {slice} from '../slicing.js';

/** `length` elements from `start` on along the last axis. */
export function lastAxisRange(x: Tensor, start: number, length: number): Tensor {
  const leading = x.shape.slice(0, -1);
  return slice(x, [...leading.map(() => 0), start], [...leading, length]);
}

/** Cuts or pads the end of the last axis to `length`. For use inside a scope. */
export function fitLastAxis(x: Tensor, length: number, padValue = 0): Tensor {
  const missing = length - x.shape[x.rank - 1];
  if (missing <= 0) return missing === 0 ? x : lastAxisRange(x, 0, length);
  return pad(
    x,
    x.shape.map((_, axis): [number, number] => [0, axis === x.rank - 1 ? missing : 0]),
    padValue,
  );
}
