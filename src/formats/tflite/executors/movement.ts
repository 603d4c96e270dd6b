import {fail} from '../../../core/errors.js';
import {showShape} from '../../../core/shapes.js';
import type {Tensor} from '../../../core/tensor.js';
import {numbers} from '../../../graph/values.js';
import {gather} from '../../../ops/gathering.js';
import {concat} from '../../../ops/joining.js';
import {split, stridedSlice} from '../../../ops/slicing.js';
import {activated} from '../activating.js';
import {type Executor, reading} from '../executor.js';

export {
  GatherNd as GATHER_ND,
  ScatterNd as SCATTER_ND,
  SparseToDense as SPARSE_TO_DENSE,
} from '../../tensorflow/executors/gathering.js';
export {
  MirrorPad as MIRROR_PAD,
  Pad as PAD,
  PadV2 as PADV2,
  ReverseV2 as REVERSE_V2,
  Tile as TILE,
  Transpose as TRANSPOSE,
} from '../../tensorflow/executors/movement.js';
export {ReverseSequence as REVERSE_SEQUENCE} from '../../tensorflow/executors/reordering.js';
export {
  Pack as PACK,
  Slice as SLICE,
  Split as SPLIT,
  SplitV as SPLIT_V,
  Unpack as UNPACK,
} from '../../tensorflow/executors/slicing.js';

export const CONCATENATION: Executor = (inputs, attrs) => activated(concat(inputs, attrs.axis), attrs);
export const EMBEDDING_LOOKUP: Executor = ([ids, table]) => gather(table, ids);

export const GATHER: Executor = ([x, indices], {axis, batch_dims = 0}) =>
  gather(x, indices, axis, batch_dims < 0 ? batch_dims + indices.rank : batch_dims);

/** With `offset`, the ends count from the starts. */
export const STRIDED_SLICE = reading([1, 2, 3], ([x, begin, end, strides], attrs) => {
  const {begin_mask, end_mask, ellipsis_mask, new_axis_mask, shrink_axis_mask, offset} = attrs;
  const starts = numbers(begin);
  const ends = numbers(end).map((each, axis) => (offset ? starts[axis] + each : each));
  return stridedSlice(
    x,
    starts,
    ends,
    numbers(strides),
    begin_mask,
    end_mask,
    ellipsis_mask,
    new_axis_mask,
    shrink_axis_mask,
  );
});

/** A start is moved so that the whole update fits. */
export const DYNAMIC_UPDATE_SLICE = reading([2], ([x, update, start]) => {
  const starts = numbers(start);
  if (
    update.rank !== x.rank ||
    starts.length !== x.rank ||
    update.shape.some((length, axis) => length > x.shape[axis])
  )
    fail(
      `an update of ${showShape(update.shape)} at ${showShape(starts)} does not fit ${showShape(x.shape)}.`,
    );
  const written = (part: Tensor, axis: number): Tensor => {
    if (axis === x.rank) return update;
    const room = x.shape[axis] - update.shape[axis];
    if (room === 0) return written(part, axis + 1);
    const before = Math.min(Math.max(starts[axis], 0), room);
    const [head, middle, tail] = split(part, [before, update.shape[axis], room - before], axis);
    return concat([head, written(middle, axis + 1), tail], axis);
  };
  return written(x, 0);
});
