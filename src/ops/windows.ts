import {op} from '../core/operation.js';
import {checkShape} from '../core/shapes.js';
import {tensorOf} from '../core/tensor.js';
import type {Tensor1D} from '../core/types.js';

/** The least power of two that is not below `value`. */
export function enclosingPowerOfTwo(value: number): number {
  return Math.floor(2 ** Math.ceil(Math.log2(value)));
}

/** The window `a - b * cos`, which as in TensorFlow is periodic for an even length and symmetric for an odd one. */
export const cosineWindow = op('cosineWindow', (windowLength: number, a: number, b: number): Tensor1D => {
  const period = windowLength - (windowLength % 2);
  const values = new Float32Array(checkShape([windowLength])).map((_, at) =>
    period === 0 ? 1 : a - b * Math.cos((2 * Math.PI * at) / period),
  );
  return tensorOf(values, [windowLength], 'float32');
});
