import {toTensor} from '../core/conversion.js';
import {op} from '../core/operation.js';
import {run, type Tensor} from '../core/tensor.js';
import type {TensorLike} from '../core/types.js';
import {UnsortedSegmentSum} from '../contracts/segments.js';

/** For each segment, the sum of the rows of `x` that have its id. Rows with a negative id are left out. */
export const unsortedSegmentSum = op(
  'unsortedSegmentSum',
  <T extends Tensor>(x: T | TensorLike, segmentIds: Tensor | TensorLike, numSegments: number): T => {
    const input = toTensor(x, 'x');
    return run(
      UnsortedSegmentSum,
      {
        x: input.dtype === 'bool' ? input.cast('int32') : input,
        segmentIds: toTensor(segmentIds, 'segmentIds', 'int32'),
      },
      {numSegments},
    );
  },
);
