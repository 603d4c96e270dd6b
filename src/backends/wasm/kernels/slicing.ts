import {partViews} from '../../../contracts/geometry/copy-views.js';
import {sliceView, stridedSliceView} from '../../../contracts/geometry/slices.js';
import {Slice, SplitV, StridedSlice, Unpack} from '../../../contracts/slicing.js';
import {implement} from '../forms.js';
import type {Launcher, Operand} from '../launch.js';
import {stridedCopy} from '../loops/strided-copy.js';

function cut(launcher: Launcher, x: Operand, axis: number, parts: Operand[]): void {
  partViews(x.shape, axis, parts).forEach((view, index) => stridedCopy(launcher, x, view, parts[index]));
}

export const sliceKernel = implement(Slice, ({x}, attrs, out, launcher) =>
  stridedCopy(launcher, x, sliceView(x.shape, attrs), out),
);

export const stridedSliceKernel = implement(StridedSlice, ({x}, attrs, out, launcher) =>
  stridedCopy(launcher, x, stridedSliceView(x.shape, attrs), out),
);

export const splitVKernel = implement(SplitV, ({x}, {axis}, parts, launcher) =>
  cut(launcher, x, axis, parts),
);

export const unpackKernel = implement(Unpack, ({value}, {axis}, parts, launcher) =>
  cut(launcher, value, axis, parts),
);
