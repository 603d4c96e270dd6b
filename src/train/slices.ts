import type {Tensor} from '../core/tensor.js';
import type {Tensor1D} from '../core/types.js';
import {square} from '../ops/math.js';
import {unsortedSegmentSum} from '../ops/segments.js';

/**
 * The gradient of a table as Keras has it on TensorFlow: one row for each time that a row was looked up. Keras clips
 * those rows before it sums them, and version 3 also squares them first, which changes the steps of a repeated token.
 */
export interface Slices {
  indices: Tensor1D;
  rows: Tensor;
  isSquaredApart: boolean;
}

/** A variable's clipped gradient, and its square. */
export function summed(
  gradient: Tensor,
  clip: (values: Tensor) => Tensor,
  slices?: Slices,
): [Tensor, () => Tensor] {
  const values = clip(slices?.rows ?? gradient);
  const total = (rows: Tensor): Tensor =>
    slices ? unsortedSegmentSum(rows, slices.indices, gradient.shape[0]) : rows;
  const dense = total(values);
  return [dense, () => (slices?.isSquaredApart ? total(square(values)) : square(dense))];
}
