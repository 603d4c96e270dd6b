// Convolutions as GEMMs whose rows are read where they lie in the image.
import {sizeOf, stridesOf} from '../../../core/shapes.js';
import {collapseAxes} from '../../../kernels/geometry/strided-view.js';
import type {Window} from '../../../kernels/geometry/window.js';
import type {Operand} from '../launch.js';
import {shortcuts} from '../shortcuts/registry.js';
import {runGemm} from './gemm.js';
import {computeImage, paddedImage} from './image-layout.js';
import {asMatrix, type Matrices} from './packing.js';

/** Some axes, with the left operand's strides along them. */
export interface Axes {
  lengths: number[];
  strides: number[];
}

/** A GEMM over any axes of results and of depth. Axes that can be joined are, and the last of the results gives the rows. */
export function runGemmOver(
  left: Operand,
  right: Matrices,
  out: Operand,
  results: Axes & {outStrides: number[]; outOffset?: number},
  depth: Axes,
): void {
  if (sizeOf(results.lengths) === 0) return;
  const {
    shape: lines,
    strides: [lineStrides, outLineStrides],
  } = collapseAxes(results.lengths, [results.strides, results.outStrides]);
  const {
    shape: depths,
    strides: [depthStrides],
  } = collapseAxes(depth.lengths, [depth.strides]);
  runGemm(left, right, out, {
    rows: lines.pop() as number,
    rowStride: lineStrides.pop() as number,
    outRowStride: outLineStrides.pop() as number,
    columns: out.shape.at(-1) as number,
    depths,
    depthStrides,
    lines,
    lineStrides,
    outLineStrides,
    matrixLineStrides: lines.map(() => 0),
    outOffset: results.outOffset ?? 0,
  });
}

/** The axes of a window over a padded image: those of the output's pixels, and those of the filter's taps and channels. */
export function windowAxes(
  image: Operand,
  {batch, output, filter, inChannels, strides, dilations}: Window,
): [Axes, Axes] {
  const [imageStride, ...spatial] = stridesOf(image.shape).slice(0, -1);
  return [
    {
      lengths: [batch, ...output],
      strides: [imageStride, ...spatial.map((stride, axis) => stride * strides[axis])],
    },
    {
      lengths: [...filter, inChannels],
      strides: [...spatial.map((stride, axis) => stride * dilations[axis]), 1],
    },
  ];
}

/** A convolution over two or three spatial axes. */
export function convolve(x: Operand, filter: Operand, window: Window, out: Operand): void {
  computeImage(out, window.channelsFirst, (result) => {
    const input = paddedImage(x, window.channelsFirst);
    if (shortcuts.some((shortcut) => shortcut.convolution?.(input, filter, window, result))) return;
    const image = paddedImage(input, false, window.padBefore, window.padAfter);
    const [pixels, taps] = windowAxes(image, window);
    runGemmOver(
      image,
      asMatrix(filter),
      result,
      {...pixels, outStrides: stridesOf(result.shape).slice(0, -1)},
      taps,
    );
  });
}
