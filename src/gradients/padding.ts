import {gradient} from '../core/gradient-registry.js';
import type {Tensor} from '../core/tensor.js';
import {MirrorPad, PadV2} from '../contracts/padding.js';
import {add} from '../ops/arithmetic.js';
import {reverse} from '../ops/movement.js';
import {slice} from '../ops/slicing.js';
import {padAlong, sliceAlong} from './indexing/axes.js';

/** Cuts both margins off an axis, and adds each to the elements that it mirrored. */
function foldMargins(dy: Tensor, axis: number, [before, after]: number[], skipped: number): Tensor {
  if (before + after === 0) return dy;
  const length = dy.shape[axis] - before - after;
  const folded = (start: number, width: number, to: number): Tensor =>
    padAlong(reverse(sliceAlong(dy, axis, start, width), axis), axis, to, length - to - width);
  let dx = sliceAlong(dy, axis, before, length);
  if (before > 0) dx = add(dx, folded(0, before, skipped));
  if (after > 0) dx = add(dx, folded(before + length, after, length - after - skipped));
  return dx;
}

export const padV2Gradient = gradient(PadV2, {
  x: (dy, {inputs, attrs}) =>
    slice(
      dy,
      attrs.paddings.map(([before]) => before),
      inputs.x.shape,
    ),
});

export const mirrorPadGradient = gradient(MirrorPad, {
  x: (dy, {attrs: {paddings, mode}}) =>
    paddings.reduce((rest, pair, axis) => foldMargins(rest, axis, pair, mode === 'reflect' ? 1 : 0), dy),
});
