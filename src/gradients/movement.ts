import {gradient} from '../core/gradient-registry.js';
import type {Tensor} from '../core/tensor.js';
import {depthBlocks, tiledView} from '../kernels/geometry/copy-views.js';
import {
  BatchToSpaceND,
  BroadcastTo,
  DepthToSpace,
  Reverse,
  SpaceToBatchND,
  Tile,
  Transpose,
} from '../kernels/movement.js';
import {batchToSpaceND, reverse, spaceToBatchND, transpose} from '../ops/movement.js';
import {sum} from '../ops/reduction.js';
import {inverseOrder} from './indexing/axes.js';

/** Undoes repeats, by a sum over the axes on which `dy` is longer than `shape`. */
function sumRepeats(dy: Tensor, shape: number[]): Tensor {
  const lead = dy.rank - shape.length;
  return sum(
    dy,
    [...dy.shape.keys()].filter((axis) => dy.shape[axis] !== shape[axis - lead]),
  );
}

export const transposeGradient = gradient(Transpose, {
  x: (dy, {attrs}) => transpose(dy, inverseOrder(attrs.perm), attrs.conjugate),
});

export const reverseGradient = gradient(Reverse, {x: (dy, {attrs}) => reverse(dy, attrs.dims)});

export const tileGradient = gradient(Tile, {
  x: (dy, {inputs: {x}, attrs}) =>
    sumRepeats(
      dy.reshape(tiledView(x.shape, attrs.reps).shape),
      x.shape.flatMap((length) => [1, length]),
    ).reshape(x.shape),
});

export const broadcastToGradient = gradient(BroadcastTo, {
  x: (dy, {inputs: {x}}) => sumRepeats(dy, x.shape).reshape(x.shape),
});

export const depthToSpaceGradient = gradient(DepthToSpace, {
  x(dy, {inputs: {x}, attrs}) {
    const {shape, perm} = depthBlocks(x.shape, attrs.blockSize, attrs.dataFormat);
    return transpose(dy.reshape(perm.map((axis) => shape[axis])), inverseOrder(perm)).reshape(x.shape);
  },
});

export const spaceToBatchNDGradient = gradient(SpaceToBatchND, {
  x: (dy, {attrs}) => batchToSpaceND(dy, attrs.blockShape, attrs.paddings),
});

export const batchToSpaceNDGradient = gradient(BatchToSpaceND, {
  x: (dy, {attrs}) => spaceToBatchND(dy, attrs.blockShape, attrs.crops),
});
