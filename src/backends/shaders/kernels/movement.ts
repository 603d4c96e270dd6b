import {parseAxes} from '../../../core/shapes.js';
import {broadcastView, depthToSpaceView, tiledView} from '../../../contracts/geometry/copy-views.js';
import {reversedView, transposedView} from '../../../contracts/geometry/strided-view.js';
import {BroadcastTo, DepthToSpace, Reverse, Tile, Transpose} from '../../../contracts/movement.js';
import * as cpu from '../../cpu/kernels/movement.js';
import {implement, implementBeside} from '../forms.js';
import {stridedCopy} from '../routines/elementwise.js';

export const transposeKernel = implementBeside(Transpose, cpu.transposeKernel, ({x}, {perm}, out) =>
  stridedCopy(x, transposedView(x.shape, perm), out),
);

export const reverseKernel = implementBeside(Reverse, cpu.reverseKernel, ({x}, {dims}, out) =>
  stridedCopy(x, reversedView(x.shape, parseAxes(dims, x.shape.length)), out),
);

export const tileKernel = implementBeside(Tile, cpu.tileKernel, ({x}, {reps}, out) =>
  stridedCopy(x, tiledView(x.shape, reps), out),
);

export const broadcastToKernel = implementBeside(BroadcastTo, cpu.broadcastToKernel, ({x}, {shape}, out) =>
  stridedCopy(x, broadcastView(x.shape, shape), out),
);

export const depthToSpaceKernel = implement(DepthToSpace, ({x}, {blockSize, dataFormat}, out) =>
  stridedCopy(x, depthToSpaceView(x.shape, blockSize, dataFormat), out),
);
