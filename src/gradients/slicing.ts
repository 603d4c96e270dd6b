import {gradient} from '../core/gradient-registry.js';
import type {Tensor} from '../core/tensor.js';
import {lanesAlong} from '../contracts/geometry/lanes.js';
import {resolveSlice, resolveStridedSlice} from '../contracts/geometry/slices.js';
import {Slice, SplitV, StridedSlice, Unpack} from '../contracts/slicing.js';
import {zeros} from '../ops/filling.js';
import {concat, stack} from '../ops/joining.js';
import {reverse} from '../ops/movement.js';
import {pad} from '../ops/padding.js';
import {padAlong, sliceAlong} from './indexing/axes.js';

/** Sets `x` at `begin` among zeros of that shape. */
function place(x: Tensor, begin: number[], shape: number[]): Tensor {
  return pad(
    x,
    shape.map((length, axis) => [begin[axis], length - begin[axis] - x.shape[axis]]),
  );
}

/** Puts the slices along an axis `step` apart, with zeros between them. */
function spread(x: Tensor, axis: number, step: number): Tensor {
  const {outer, length, inner} = lanesAlong(x.shape, axis);
  if (step === 1 || length === 1) return x;
  const spaced = padAlong(x.reshape([outer, length, 1, inner]), 2, 0, step - 1);
  return sliceAlong(
    spaced.reshape(x.shape.map((each, at) => (at === axis ? each * step : each))),
    axis,
    0,
    (length - 1) * step + 1,
  );
}

export const sliceGradient = gradient(Slice, {
  x: (dy, {inputs: {x}, attrs}) => place(dy, resolveSlice(x.shape, attrs).begin, x.shape),
});

export const stridedSliceGradient = gradient(StridedSlice, {
  x(dy, {inputs: {x}, attrs}) {
    if (dy.size === 0) return zeros(x.shape, dy.dtype);
    const {ranges} = resolveStridedSlice(x.shape, attrs);
    const backwards = [...ranges.keys()].filter((axis) => ranges[axis].step < 0);
    let taken = dy.reshape(ranges.map(({count}) => count));
    if (backwards.length > 0) taken = reverse(taken, backwards);
    const box = ranges.reduce((part, {step}, axis) => spread(part, axis, Math.abs(step)), taken);
    return place(
      box,
      ranges.map(({start, step, count}) => Math.min(start, start + (count - 1) * step)),
      x.shape,
    );
  },
});

export const splitVGradient = gradient(SplitV, {x: (dys, {attrs}) => concat(dys, attrs.axis)});

export const unpackGradient = gradient(Unpack, {value: (dys, {attrs}) => stack(dys, attrs.axis)});
