import {partViews} from '../../../kernels/geometry/copy-views.js';
import {sliceView, stridedSliceView} from '../../../kernels/geometry/slices.js';
import {Slice, SplitV, StridedSlice, Unpack} from '../../../kernels/slicing.js';
import {
  sliceKernel as cpuSlice,
  splitVKernel as cpuSplitV,
  stridedSliceKernel as cpuStridedSlice,
  unpackKernel as cpuUnpack,
} from '../../cpu/kernels/slicing.js';
import {implementBeside} from '../forms.js';
import type {Operand} from '../operand.js';
import {stridedCopy} from '../routines/elementwise.js';

function cut(x: Operand, axis: number, parts: Operand[]): void {
  partViews(x.shape, axis, parts).forEach((view, index) => stridedCopy(x, view, parts[index]));
}

export const sliceKernel = implementBeside(Slice, cpuSlice, ({x}, attrs, out) =>
  stridedCopy(x, sliceView(x.shape, attrs), out),
);

export const stridedSliceKernel = implementBeside(StridedSlice, cpuStridedSlice, ({x}, attrs, out) =>
  stridedCopy(x, stridedSliceView(x.shape, attrs), out),
);

export const splitVKernel = implementBeside(SplitV, cpuSplitV, ({x}, {axis}, parts) => cut(x, axis, parts));

export const unpackKernel = implementBeside(Unpack, cpuUnpack, ({value}, {axis}, parts) =>
  cut(value, axis, parts),
);
