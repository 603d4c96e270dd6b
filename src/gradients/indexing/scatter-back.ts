import {type Tensor, tensorOf} from '../../core/tensor.js';
import type {GatherLayout} from '../../contracts/geometry/indexed-rows.js';
import {add} from '../../ops/arithmetic.js';
import {transpose} from '../../ops/movement.js';
import {unsortedSegmentSum} from '../../ops/segments.js';

/** Swaps the middle axes of `x` seen with these four. Where one of them has length 1, no element moves. */
function swapMiddle(x: Tensor, shape: number[]): Tensor {
  return shape[1] === 1 || shape[2] === 1 ? x : transpose(x.reshape(shape), [0, 2, 1, 3]);
}

/** Adds each row of a gather's gradient to the place that it came from. The caller gives the result its shape. */
export function scatterBack(
  dy: Tensor,
  indices: Tensor,
  {batch, outer, length, inner, count}: GatherLayout,
): Tensor {
  const rows = swapMiddle(dy, [batch, outer, count, inner]).reshape([batch, count, outer * inner]);
  let ids = indices.reshape([batch, count]);
  if (batch > 1)
    ids = add(
      ids,
      tensorOf(
        new Int32Array(batch).map((_, each) => each * length),
        [batch, 1],
        'int32',
      ),
    );
  return swapMiddle(unsortedSegmentSum(rows, ids, batch * length), [batch, length, outer, inner]);
}
