import {Fill} from '../../core/contracts.js';
import {run, type Tensor} from '../../core/tensor.js';

/** A float32 tensor with one value throughout, by default a scalar. */
export function constant(value: number, shape: number[] = []): Tensor {
  return run(Fill, {}, {shape, value, dtype: 'float32'});
}
