import {parseAxes} from '../../../core/shapes.js';
import {broadcastView, depthToSpaceView, tiledView} from '../../../contracts/geometry/copy-views.js';
import {reversedView, transposedView} from '../../../contracts/geometry/strided-view.js';
import {BroadcastTo, DepthToSpace, Reverse, Tile, Transpose} from '../../../contracts/movement.js';
import {implement} from '../forms.js';
import {stridedCopy} from '../loops/strided-copy.js';

export const transposeKernel = implement(Transpose, ({x}, {perm}, out, launcher) =>
  stridedCopy(launcher, x, transposedView(x.shape, perm), out),
);

export const reverseKernel = implement(Reverse, ({x}, {dims}, out, launcher) =>
  stridedCopy(launcher, x, reversedView(x.shape, parseAxes(dims, x.shape.length)), out),
);

export const tileKernel = implement(Tile, ({x}, {reps}, out, launcher) =>
  stridedCopy(launcher, x, tiledView(x.shape, reps), out),
);

export const broadcastToKernel = implement(BroadcastTo, ({x}, {shape}, out, launcher) =>
  stridedCopy(launcher, x, broadcastView(x.shape, shape), out),
);

export const depthToSpaceKernel = implement(DepthToSpace, ({x}, {blockSize, dataFormat}, out, launcher) =>
  stridedCopy(launcher, x, depthToSpaceView(x.shape, blockSize, dataFormat), out),
);
