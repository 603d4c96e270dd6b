import {sizeOf} from '../../core/shapes.js';
import {run, type Tensor} from '../../core/tensor.js';
import {Transpose} from '../../contracts/movement.js';
import {PadV2} from '../../contracts/padding.js';
import {Slice} from '../../contracts/slicing.js';

export function spaceToBatchND(
  {x}: {x: Tensor},
  {blockShape, paddings}: {blockShape: number[]; paddings: number[][]},
): Tensor {
  const all = x.shape.map((_, axis) => paddings[axis - 1] ?? [0, 0]);
  const padded = paddings.flat().some(Boolean) ? run(PadV2, {x}, {paddings: all, constantValue: 0}) : x;
  const [batch] = x.shape;
  const counts = blockShape.map((block, axis) => padded.shape[axis + 1] / block);
  const rest = x.shape.slice(counts.length + 1);
  const blocks = padded.reshape([
    batch,
    ...counts.flatMap((count, axis) => [count, blockShape[axis]]),
    sizeOf(rest),
  ]);
  const perm = [
    ...counts.map((_, axis) => 2 * axis + 2),
    0,
    ...counts.map((_, axis) => 2 * axis + 1),
    blocks.rank - 1,
  ];
  return run(Transpose, {x: blocks}, {perm}).reshape([batch * sizeOf(blockShape), ...counts, ...rest]);
}

export function batchToSpaceND(
  {x}: {x: Tensor},
  {blockShape, crops}: {blockShape: number[]; crops: number[][]},
): Tensor {
  const rank = blockShape.length;
  const batch = x.shape[0] / sizeOf(blockShape);
  const counts = x.shape.slice(1, rank + 1);
  const rest = x.shape.slice(rank + 1);
  const blocks = x.reshape([...blockShape, batch, ...counts, sizeOf(rest)]);
  const perm = [rank, ...counts.flatMap((_, axis) => [rank + 1 + axis, axis]), blocks.rank - 1];
  const spatial = counts.map((count, axis) => count * blockShape[axis]);
  const whole = run(Transpose, {x: blocks}, {perm}).reshape([batch, ...spatial, ...rest]);
  if (!crops.flat().some(Boolean)) return whole;
  const begin = [0, ...crops.map(([before]) => before)];
  const size = [batch, ...crops.map(([before, after], axis) => spatial[axis] - before - after)];
  return run(Slice, {x: whole}, {begin, size});
}
