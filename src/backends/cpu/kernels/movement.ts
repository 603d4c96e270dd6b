import {broadcastShapes, parseAxes} from '../../../core/shapes.js';
import {broadcastView, depthToSpaceView, tiledView} from '../../../contracts/geometry/copy-views.js';
import {reversedView, transposedView} from '../../../contracts/geometry/strided-view.js';
import * as contracts from '../../../contracts/movement.js';
import {batchToSpaceND, spaceToBatchND} from '../../composites/movement.js';
import {implement, implementComposite} from '../forms.js';
import {stridedCopy} from '../loops/strided-copy.js';

export const transposeKernel = implement(contracts.Transpose, ({x}, {perm}, out) =>
  stridedCopy(x, transposedView(x.shape, perm), out),
);

export const reverseKernel = implement(contracts.Reverse, ({x}, {dims}, out) =>
  stridedCopy(x, reversedView(x.shape, parseAxes(dims, x.shape.length)), out),
);

export const tileKernel = implement(contracts.Tile, ({x}, {reps}, out) =>
  stridedCopy(x, tiledView(x.shape, reps), out),
);

export const broadcastToKernel = implement(contracts.BroadcastTo, ({x}, {shape}, out) =>
  stridedCopy(x, broadcastView(x.shape, shape), out),
);

export const broadcastArgsKernel = implement(contracts.BroadcastArgs, ({s0, s1}, _, out) =>
  out.values.set(broadcastShapes([...s0.values], [...s1.values])),
);

export const depthToSpaceKernel = implement(contracts.DepthToSpace, ({x}, {blockSize, dataFormat}, out) =>
  stridedCopy(x, depthToSpaceView(x.shape, blockSize, dataFormat), out),
);

export const spaceToBatchNDKernel = implementComposite(contracts.SpaceToBatchND, spaceToBatchND);

export const batchToSpaceNDKernel = implementComposite(contracts.BatchToSpaceND, batchToSpaceND);
