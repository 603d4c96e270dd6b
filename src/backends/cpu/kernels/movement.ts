import {broadcastShapes, parseAxes} from '../../../core/shapes.js';
import {broadcastView, depthToSpaceView, tiledView} from '../../../contracts/geometry/copy-views.js';
import {reversedView, transposedView} from '../../../contracts/geometry/strided-view.js';
import {
  BatchToSpaceND,
  BroadcastArgs,
  BroadcastTo,
  DepthToSpace,
  Reverse,
  SpaceToBatchND,
  Tile,
  Transpose,
} from '../../../contracts/movement.js';
import {batchToSpaceND, spaceToBatchND} from '../../composites/movement.js';
import {implement, implementComposite} from '../forms.js';
import {stridedCopy} from '../loops/strided-copy.js';

export const transposeKernel = implement(Transpose, ({x}, {perm}, out) =>
  stridedCopy(x, transposedView(x.shape, perm), out),
);

export const reverseKernel = implement(Reverse, ({x}, {dims}, out) =>
  stridedCopy(x, reversedView(x.shape, parseAxes(dims, x.shape.length)), out),
);

export const tileKernel = implement(Tile, ({x}, {reps}, out) =>
  stridedCopy(x, tiledView(x.shape, reps), out),
);

export const broadcastToKernel = implement(BroadcastTo, ({x}, {shape}, out) =>
  stridedCopy(x, broadcastView(x.shape, shape), out),
);

export const broadcastArgsKernel = implement(BroadcastArgs, ({s0, s1}, _, out) =>
  out.values.set(broadcastShapes([...s0.values], [...s1.values])),
);

export const depthToSpaceKernel = implement(DepthToSpace, ({x}, {blockSize, dataFormat}, out) =>
  stridedCopy(x, depthToSpaceView(x.shape, blockSize, dataFormat), out),
);

export const spaceToBatchNDKernel = implementComposite(SpaceToBatchND, spaceToBatchND);

export const batchToSpaceNDKernel = implementComposite(BatchToSpaceND, batchToSpaceND);
