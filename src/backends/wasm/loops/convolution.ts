import {sizeOf} from '../../../core/shapes.js';
import type {Window} from '../../../contracts/geometry/window.js';
import type {Launcher, Operand} from '../launch.js';
import {convolveParts, type Part} from './convolution-parts.js';
import {computeImage, paddedImage} from './image-layout.js';

/** The runs of an axis's outputs for which the same taps fall on an input that has `length` pixels after `pad` of padding. */
function partsOf(
  {output, filter, strides, dilations}: Window,
  axis: number,
  length: number,
  pad: number,
): Part[] {
  const [stride, dilation] = [strides[axis], dilations[axis]];
  const parts: Part[] = [];
  for (let pixel = 0; pixel < output[axis];) {
    const origin = pixel * stride - pad;
    const first = Math.max(0, Math.ceil(-origin / dilation));
    const taps = Math.max(0, Math.min(filter[axis], Math.ceil((length - origin) / dilation)) - first);
    const pixels =
      taps < filter[axis]
        ? 1
        : Math.min(
            output[axis] - pixel,
            1 + Math.floor((length - 1 - origin - (taps - 1) * dilation) / stride),
          );
    const source = {first: origin + first * dilation, step: stride};
    parts.push({
      pixels,
      taps,
      pixel: {first: pixel, step: 1},
      tap: {first, step: 1},
      source,
      sourcePerTap: dilation,
    });
    pixel += pixels;
  }
  return parts;
}

/** A convolution over two or three spatial axes. */
export function convolve(
  launcher: Launcher,
  x: Operand,
  filter: Operand,
  window: Window,
  out: Operand,
): void {
  const {channelsFirst, input, padBefore, padAfter} = window;
  computeImage(launcher, out, channelsFirst, (result) => {
    const image = paddedImage(launcher, x, channelsFirst);
    if (
      launcher.shortcuts.some((shortcut) => shortcut.convolution?.(launcher, image, filter, window, result))
    )
      return;
    // Each part of the border packs its own taps, and when compiled is a function of its own. Where that would
    // cost more than a padded copy, the image is small beside the filter and the copy is cheap.
    const parts = input.map((length, axis) => partsOf(window, axis, length, padBefore[axis]));
    const boxes = sizeOf(parts.map(({length}) => length));
    if (
      boxes <= (launcher.specializes ? 4 : 9) &&
      (boxes - 1) * sizeOf(filter.shape) <= sizeOf(x.shape) / 4
    ) {
      return convolveParts(launcher, image, filter, parts, result, window);
    }
    const padded = paddedImage(launcher, image, false, padBefore, padAfter);
    convolveParts(
      launcher,
      padded,
      filter,
      input.map((_, axis) => partsOf(window, axis, padded.shape[axis + 1], 0)),
      result,
      window,
    );
  });
}
