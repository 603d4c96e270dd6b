import type {DataType, TypedArray} from './dtypes.js';
import {checkShape} from './shapes.js';
import {state} from './state.js';
import {type Tensor, tensorOf} from './tensor.js';

/** A tensor of the values that `draw` gives. A compiled program calls `draw` again on each run. */
export function randomSource<T extends Tensor>(shape: number[], dtype: DataType, draw: () => TypedArray): T {
  checkShape(shape);
  return (state.tracer?.randomSource([...shape], dtype, draw) ?? tensorOf(draw(), shape, dtype)) as T;
}
