import {sizeOf, stridesOf} from '../../../core/shapes.js';
import type {Window} from '../../../contracts/geometry/window.js';
import type {Launcher, Operand} from '../launch.js';
import {convolveParts, type Part, runGemmOver} from './convolution-parts.js';
import {computeImage, paddedImage} from './image-layout.js';
import {asMatrix} from './packing.js';

/** The gradient by the filter: the forward GEMM with its pixels and its taps exchanged. */
export function convolveForFilter(
  launcher: Launcher,
  x: Operand,
  dy: Operand,
  window: Window,
  out: Operand,
): void {
  const {batch, output, filter, inChannels, groups, strides, dilations, channelsFirst} = window;
  const columns = window.outChannels / groups;
  const image = paddedImage(launcher, x, channelsFirst, window.padBefore, window.padAfter);
  const [imageStride, ...spatial] = stridesOf(image.shape).slice(0, -1);
  runGemmOver(
    launcher,
    image,
    {...asMatrix(paddedImage(launcher, dy, channelsFirst)), count: groups, stride: columns, columns},
    out,
    {
      lengths: [...filter, inChannels / groups],
      strides: [...spatial.map((stride, axis) => stride * dilations[axis]), 1],
      outStrides: stridesOf(out.shape).slice(0, -1),
    },
    {
      lengths: [batch, ...output],
      strides: [imageStride, ...spatial.map((stride, axis) => stride * strides[axis])],
    },
  );
}

/** Along one axis, the same taps reach every pixel that is a whole number of strides from another. */
function phasesOf({input, filter, strides, dilations, padBefore}: Window, axis: number): Part[] {
  const stride = strides[axis];
  return Array.from({length: Math.min(stride, input[axis])}, (_, first) => {
    const sourceOf = (tap: number): number => (first + padBefore[axis] - tap * dilations[axis]) / stride;
    const taps = [...Array(filter[axis]).keys()].reverse().filter((tap) => Number.isInteger(sourceOf(tap)));
    const [firstTap = 0, nextTap = firstTap] = taps;
    return {
      pixels: Math.ceil((input[axis] - first) / stride),
      taps: taps.length,
      pixel: {first, step: stride},
      tap: {first: firstTap, step: nextTap - firstTap},
      source: {first: taps.length && sourceOf(firstTap), step: 1},
      sourcePerTap: sourceOf(nextTap) - sourceOf(firstTap),
    };
  });
}

/** With a stride of one, the window that slides the reversed filter over `dy`. */
function reversedWindow(window: Window): Window {
  const {input, output, inChannels, outChannels, filter, dilations} = window;
  const rest = (pad: number, axis: number): number => (filter[axis] - 1) * dilations[axis] - pad;
  return {
    ...window,
    input: output,
    output: input,
    inChannels: outChannels,
    outChannels: inChannels,
    inShape: window.outShape,
    outShape: window.inShape,
    padBefore: window.padBefore.map(rest),
    padAfter: window.padAfter.map(rest),
  };
}

/** The gradient by the input, which is also a transposed convolution: a plain one of `dy` for each phase. */
export function convolveForInput(
  launcher: Launcher,
  dy: Operand,
  filter: Operand,
  window: Window,
  out: Operand,
): void {
  const {channelsFirst, output} = window;
  const phases = output.map((_, axis) => phasesOf(window, axis));
  const endOf = ({source, pixels, taps, sourcePerTap}: Part): number =>
    taps && source.first + (taps - 1) * sourcePerTap + pixels;
  const before = phases.map((parts) => Math.max(0, ...parts.map(({source}) => -source.first)));
  const after = phases.map((parts, axis) => Math.max(0, ...parts.map((part) => endOf(part) - output[axis])));
  phases.forEach((parts, axis) => parts.forEach(({source}) => (source.first += before[axis])));
  computeImage(launcher, out, channelsFirst, (result) => {
    const reversed = !channelsFirst && sizeOf(window.strides) === 1 && reversedWindow(window);
    if (
      reversed &&
      launcher.shortcuts.some((each) => each.convolution?.(launcher, dy, filter, reversed, result, true))
    )
      return;
    convolveParts(launcher, paddedImage(launcher, dy, channelsFirst, before, after), filter, phases, result, {
      groups: window.groups,
      isTransposed: true,
    });
  });
}
