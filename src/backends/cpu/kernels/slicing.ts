import type {HostTensor} from '../../../core/kernel-forms.js';
import {partViews} from '../../../contracts/geometry/copy-views.js';
import {sliceView, stridedSliceView} from '../../../contracts/geometry/slices.js';
import {Slice, SplitV, StridedSlice, Unpack} from '../../../contracts/slicing.js';
import {implement} from '../forms.js';
import {stridedCopy} from '../loops/strided-copy.js';

function cut(x: HostTensor, axis: number, parts: HostTensor[]): void {
  partViews(x.shape, axis, parts).forEach((view, index) => stridedCopy(x, view, parts[index]));
}

export const sliceKernel = implement(Slice, ({x}, attrs, out) =>
  stridedCopy(x, sliceView(x.shape, attrs), out),
);

export const stridedSliceKernel = implement(StridedSlice, ({x}, attrs, out) =>
  stridedCopy(x, stridedSliceView(x.shape, attrs), out),
);

export const splitVKernel = implement(SplitV, ({x}, {axis}, parts) => cut(x, axis, parts));

export const unpackKernel = implement(Unpack, ({value}, {axis}, parts) => cut(value, axis, parts));
