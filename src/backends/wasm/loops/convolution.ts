// Convolutions as GEMMs whose rows are read where they lie in the image.
import {sizeOf, stridesOf} from '../../../core/shapes.js';
import {collapseAxes} from '../../../kernels/geometry/strided-view.js';
import type {Window} from '../../../kernels/geometry/window.js';
import {type Address, type Operand} from '../launch.js';
import {runGemm} from './gemm.js';
import {computeImage, paddedImage} from './image-layout.js';
import {pack} from './packing.js';

/** Some axes, with the left operand's strides along them. */
export interface Axes {
  lengths: number[];
  strides: number[];
}

/** A GEMM over any axes of results and of depth. Axes that can be joined are, and the last of the results gives the rows. */
export function runGemmOver(
  left: Operand,
  packed: Address,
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
  runGemm(left, packed, out, {
    rows: lines.pop() as number,
    rowStride: lineStrides.pop() as number,
    outRowStride: outLineStrides.pop() as number,
    columns: out.shape.at(-1) as number,
    depths,
    depthStrides,
    lines,
    lineStrides,
    outLineStrides,
    packedLineStrides: lines.map(() => 0),
    outOffset: results.outOffset ?? 0,
  });
}

/** Packs a tensor that is contiguous, with its last axis as the columns. */
export function packRows(x: Operand): Address {
  const columns = x.shape.at(-1) as number;
  return pack(x, {
    count: 1,
    stride: 0,
    depths: [sizeOf(x.shape.slice(0, -1))],
    depthStrides: [columns],
    columns,
    columnStride: 1,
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
    const image = paddedImage(x, window.channelsFirst, window.padBefore, window.padAfter);
    const [pixels, taps] = windowAxes(image, window);
    runGemmOver(
      image,
      packRows(filter),
      result,
      {...pixels, outStrides: stridesOf(result.shape).slice(0, -1)},
      taps,
    );
  });
}
