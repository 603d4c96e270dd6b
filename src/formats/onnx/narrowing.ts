import type {Tensor} from '../../core/tensor.js';
import {narrowed, wrap} from '../tensorflow/narrowing.js';
import {bitsOf, type ElementType, rangeOf} from './element-types.js';

/** What a type of fewer than 32 bits makes of values: integers wrap, and floats are rounded. */
export function narrowedTo(x: Tensor, type: ElementType): Tensor {
  if (x.dtype === 'float32') return narrowed(x, type === 'float16' ? 'HALF' : 'BFLOAT16');
  return wrap(x, 2 ** bitsOf(type), rangeOf(type)[0]);
}
