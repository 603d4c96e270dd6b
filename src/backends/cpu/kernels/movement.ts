import {parseAxes} from '../../../core/shapes.js';
import {reversedView, transposedView} from '../../../kernels/geometry/strided-view.js';
import {Reverse, Transpose} from '../../../kernels/movement.js';
import {implement} from '../forms.js';
import {stridedCopy} from '../loops/strided-copy.js';

export const transposeKernel = implement(Transpose, ({x}, {perm}, out) =>
  stridedCopy(x, transposedView(x.shape, perm), out),
);

export const reverseKernel = implement(Reverse, ({x}, {dims}, out) =>
  stridedCopy(x, reversedView(x.shape, parseAxes(dims, x.shape.length)), out),
);
