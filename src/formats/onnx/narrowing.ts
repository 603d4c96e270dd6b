import type {Tensor} from '../../core/tensor.js';
import {tensorOf} from '../../core/tensor.js';
import {add, bitwiseAnd} from '../../ops/arithmetic.js';
import {narrowed} from '../tensorflow/narrowing.js';
import {bitsOf, type ElementType, rangeOf} from './element-types.js';

/** What a type of fewer than 32 bits makes of values: integers wrap, and floats are rounded. */
export function narrowedTo(x: Tensor, type: ElementType): Tensor {
  if (x.dtype === 'float32') return narrowed(x, type === 'float16' ? 'HALF' : 'BFLOAT16');
  const [low] = rangeOf(type);
  const integer = (value: number): Tensor => tensorOf(Int32Array.of(value), [], 'int32');
  return add(bitwiseAnd(add(x, integer(-low)), integer(2 ** bitsOf(type) - 1)), integer(low));
}
