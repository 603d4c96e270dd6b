// Shapes for joining and splitting, and for the steps of `batchToSpaceND` and `spaceToBatchND`.
import type {Spec} from '../../core/types.js';
import {splitLengths} from '../../contracts/geometry/slices.js';
import {Concat} from '../../contracts/joining.js';

/** Throws unless tensors of these shapes can be joined along the axis. */
export function assertParamsConsistent(shapes: number[][], axis: number): void {
  Concat.rule(
    shapes.map((shape) => ({shape, dtype: 'float32'})),
    {axis},
  );
}

/** The shape of tensors joined along the axis. */
export function computeOutShape(shapes: number[][], axis: number): number[] {
  return shapes[0].map((length, at) =>
    at === axis ? shapes.reduce((sum, shape) => sum + shape[axis], 0) : length,
  );
}

/** The length of each part of a split. */
export function prepareSplitSize(x: Spec, numOrSizeSplits: number[] | number, axis = 0): number[] {
  return splitLengths(x.shape, numOrSizeSplits, axis);
}

/** The first step: the shape in which each block has axes of its own. `prod` is the size of a block. */
export function getReshaped(
  inputShape: number[],
  blockShape: number[],
  prod: number,
  batchToSpace = true,
): number[] {
  const [batch, ...rest] = inputShape;
  if (batchToSpace) return [...blockShape, batch / prod, ...rest];
  return [
    batch,
    ...rest.flatMap((length, axis) =>
      axis < blockShape.length ? [length / blockShape[axis], blockShape[axis]] : length,
    ),
  ];
}

/** The second step: the order that moves the blocks' axes between the batch and space. */
export function getPermuted(reshapedRank: number, blockShapeRank: number, batchToSpace = true): number[] {
  const axes = Array.from({length: reshapedRank}, (_, axis) => axis);
  const [blocks, rest] = [axes.slice(0, blockShapeRank), axes.slice(2 * blockShapeRank + 1)];
  return batchToSpace
    ? [blockShapeRank, ...blocks.flatMap((axis) => [blockShapeRank + 1 + axis, axis]), ...rest]
    : [...blocks.map((axis) => 2 * axis + 2), 0, ...blocks.map((axis) => 2 * axis + 1), ...rest];
}

/** The third step: the shape of the result before any crop. */
export function getReshapedPermuted(
  inputShape: number[],
  blockShape: number[],
  prod: number,
  batchToSpace = true,
): number[] {
  const [batch, ...rest] = inputShape;
  return batchToSpace
    ? [batch / prod, ...rest.map((length, axis) => length * (blockShape[axis] ?? 1))]
    : [batch * prod, ...rest.map((length, axis) => length / (blockShape[axis] ?? 1))];
}

/** Where the crop starts, on the batch axis and the `blockShape` axes after it. */
export function getSliceBeginCoords(crops: number[][], blockShape: number): number[] {
  return [0, ...crops.slice(0, blockShape).map(([before]) => before)];
}

/** The size of the crop, on the batch axis and the `blockShape` axes after it. */
export function getSliceSize(uncroppedShape: number[], crops: number[][], blockShape: number): number[] {
  return [
    uncroppedShape[0],
    ...crops.slice(0, blockShape).map(([before, after], axis) => uncroppedShape[axis + 1] - before - after),
  ];
}
