import {partViews} from '../../../contracts/geometry/copy-views.js';
import {sliceView, stridedSliceView} from '../../../contracts/geometry/slices.js';
import {Slice, SplitV, StridedSlice, Unpack} from '../../../contracts/slicing.js';
import * as cpu from '../../cpu/kernels/slicing.js';
import {implementBeside} from '../forms.js';
import type {Operand} from '../operand.js';
import {stridedCopy} from '../routines/elementwise.js';

function cut(x: Operand, axis: number, parts: Operand[]): void {
  partViews(x.shape, axis, parts).forEach((view, index) => stridedCopy(x, view, parts[index]));
}

export const sliceKernel = implementBeside(Slice, cpu.sliceKernel, ({x}, attrs, out) =>
  stridedCopy(x, sliceView(x.shape, attrs), out),
);

export const stridedSliceKernel = implementBeside(StridedSlice, cpu.stridedSliceKernel, ({x}, attrs, out) =>
  stridedCopy(x, stridedSliceView(x.shape, attrs), out),
);

export const splitVKernel = implementBeside(SplitV, cpu.splitVKernel, ({x}, {axis}, parts) =>
  cut(x, axis, parts),
);

export const unpackKernel = implementBeside(Unpack, cpu.unpackKernel, ({value}, {axis}, parts) =>
  cut(value, axis, parts),
);
