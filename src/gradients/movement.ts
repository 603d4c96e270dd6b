import {gradient} from '../core/gradient-registry.js';
import {depthBlocks, tiledView} from '../contracts/geometry/copy-views.js';
import * as contracts from '../contracts/movement.js';
import {batchToSpaceND, reverse, spaceToBatchND, transpose} from '../ops/movement.js';
import {inverseOrder} from './indexing/axes.js';
import {unbroadcast} from './shared/unbroadcast.js';

export const transposeGradient = gradient(contracts.Transpose, {
  x: (dy, {attrs}) => transpose(dy, inverseOrder(attrs.perm), attrs.conjugate),
});

export const reverseGradient = gradient(contracts.Reverse, {x: (dy, {attrs}) => reverse(dy, attrs.dims)});

export const tileGradient = gradient(contracts.Tile, {
  x: (dy, {inputs: {x}, attrs}) =>
    unbroadcast(
      dy.reshape(tiledView(x.shape, attrs.reps).shape),
      x.shape.flatMap((length) => [1, length]),
    ).reshape(x.shape),
});

export const broadcastToGradient = gradient(contracts.BroadcastTo, {
  x: (dy, {inputs: {x}}) => unbroadcast(dy, x.shape),
});

export const depthToSpaceGradient = gradient(contracts.DepthToSpace, {
  x(dy, {inputs: {x}, attrs}) {
    const {shape, perm} = depthBlocks(x.shape, attrs.blockSize, attrs.dataFormat);
    return transpose(dy.reshape(perm.map((axis) => shape[axis])), inverseOrder(perm)).reshape(x.shape);
  },
});

export const spaceToBatchNDGradient = gradient(contracts.SpaceToBatchND, {
  x: (dy, {attrs}) => batchToSpaceND(dy, attrs.blockShape, attrs.paddings),
});

export const batchToSpaceNDGradient = gradient(contracts.BatchToSpaceND, {
  x: (dy, {attrs}) => spaceToBatchND(dy, attrs.blockShape, attrs.crops),
});
