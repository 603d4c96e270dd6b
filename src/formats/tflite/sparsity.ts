// Sparse tensors are stored as a tree with a level for each axis, and one more for each axis that is cut into blocks.
import type {TypedArray} from '../../core/dtypes.js';
import {fail} from '../../core/errors.js';
import {showShape, sizeOf, stridesOf} from '../../core/shapes.js';

/** The length of a dense level, or for each parent a segment of the indices that are there. */
type Level = number | {segments: ArrayLike<number>; indices: ArrayLike<number>};

export interface Sparsity {
  /** Each level's axis. Those past the tensor's rank are inside a block. */
  order: number[];
  /** For each of a block's axes, the tensor's. */
  blockAxes: number[];
  levels: Level[];
}

/** A sparse tensor's values, with its zeros. */
export function densify(
  name: string,
  shape: number[],
  {order, blockAxes, levels}: Sparsity,
  stored: TypedArray,
): TypedArray {
  const refuse = (): never =>
    fail(
      `the indices of the sparse tensor '${name}' do not fit its shape ${showShape(shape)} and its ${stored.length} values.`,
    );
  const isPermutation =
    order.length === shape.length + blockAxes.length &&
    [...order].sort((a, b) => a - b).every((axis, at) => axis === at);
  if (!isPermutation || levels.length !== order.length) refuse();
  const [lengths, strides] = [shape.slice(), stridesOf(shape)];
  blockAxes.forEach((axis, at) => {
    const side = levels[order.indexOf(shape.length + at)] as number;
    if (!(axis < shape.length && side > 0 && lengths[axis] % side === 0)) refuse();
    lengths.push(side);
    strides.push(strides[axis]);
    lengths[axis] /= side;
    strides[axis] *= side;
  });
  const dense = new (stored.constructor as Float32ArrayConstructor)(sizeOf(shape));
  let count = 0;
  const visit = (depth: number, parent: number, place: number): void => {
    if (depth === levels.length) {
      dense[place] = count < stored.length ? stored[count++] : refuse();
      return;
    }
    const [level, length, stride] = [levels[depth], lengths[order[depth]], strides[order[depth]]];
    if (typeof level === 'number') {
      if (level !== length) refuse();
      for (let index = 0; index < length; index++)
        visit(depth + 1, parent * length + index, place + index * stride);
      return;
    }
    const {segments, indices} = level;
    if (!(segments[parent] <= segments[parent + 1] && segments[parent + 1] - segments[parent] <= length))
      refuse();
    for (let at = segments[parent]; at < segments[parent + 1]; at++)
      visit(
        depth + 1,
        at,
        place + stride * (indices[at] >= 0 && indices[at] < length ? indices[at] : refuse()),
      );
  };
  if (dense.length > 0) visit(0, 0, 0);
  return count === stored.length ? dense : refuse();
}
