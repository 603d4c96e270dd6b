// A convolution as GEMMs whose rows are read where they lie in the image. It is cut into parts, each a box of
// pixels that the same taps reach, so that neither padding nor the gaps of a transposed stride are multiplied.
import {sizeOf, stridesOf} from '../../../core/shapes.js';
import {collapseAxes} from '../../../contracts/geometry/strided-view.js';
import {type Launcher, offsetBy, type Operand} from '../launch.js';
import type {Gemm, Matrices} from './gemm-layout.js';
import {runGemm} from './gemm.js';

/** Some axes, with the left operand's strides along them. */
export interface Axes {
  lengths: number[];
  strides: number[];
}

/**
 * A GEMM over any axes of results and of depth. Axes that can be joined are, and the last of the results gives the rows.
 * Each matrix of `right` is a group, with a run of the channels of `left` and of `out` to itself.
 */
export function runGemmOver(
  launcher: Launcher,
  left: Operand,
  right: Matrices<Operand>,
  out: Operand,
  results: Axes & {outStrides: number[]; outOffset?: number},
  depth: Axes,
): void {
  if (sizeOf(results.lengths) === 0) return;
  const {shape: lines, strides} = collapseAxes(results.lengths, [results.strides, results.outStrides]);
  const [lineStrides, outLineStrides] = strides;
  const depths = collapseAxes(depth.lengths, [depth.strides]);
  const {count: groups, columns} = right;
  const gemm: Gemm = {
    rows: lines.pop() as number,
    rowStride: lineStrides.pop() as number,
    outRowStride: outLineStrides.pop() as number,
    columns,
    depths: depths.shape,
    depthStrides: depths.strides[0],
    lines,
    lineStrides,
    outLineStrides,
    matrixLineStrides: lines.map(() => 0),
    outOffset: results.outOffset ?? 0,
  };
  if (groups > 1) {
    lines.push(groups);
    lineStrides.push((left.shape.at(-1) as number) / groups);
    outLineStrides.push(columns);
    gemm.matrixLineStrides.push(1);
    gemm.groupChannels = columns;
  }
  runGemm(launcher, left, right, out, gemm);
}

/** An arithmetic progression. */
export interface Steps {
  first: number;
  step: number;
}

/** Along one axis, some pixels of the result and the taps that reach all of them. */
export interface Part {
  pixels: number;
  taps: number;
  pixel: Steps;
  tap: Steps;
  /** What the first tap reads for the first pixel, and how that moves with each pixel. */
  source: Steps;
  sourcePerTap: number;
}

/**
 * Runs each combination of the axes' parts. The filter's last two axes are the image's channels in one group and
 * all of the result's, or with `isTransposed` the result's in one group and all of the image's.
 */
export function convolveParts(
  launcher: Launcher,
  image: Operand,
  filter: Operand,
  parts: Part[][],
  out: Operand,
  {groups, isTransposed = false}: {groups: number; isTransposed?: boolean},
): void {
  const [imageStride, ...imageStrides] = stridesOf(image.shape);
  const [outStride, ...outStrides] = stridesOf(out.shape);
  const filterStrides = stridesOf(filter.shape);
  const [channels, columns] = [image, out].map(({shape}) => (shape.at(-1) as number) / groups);
  const filterRow = filter.shape.at(-1) as number;
  const run = (box: Part[]): void => {
    if (box.length < parts.length) return parts[box.length].forEach((part) => run([...box, part]));
    const start = (name: 'pixel' | 'tap' | 'source', strides: number[]): number =>
      box.reduce((sum, part, axis) => sum + part[name].first * strides[axis], 0);
    const steps = (name: 'pixel' | 'tap' | 'source', strides: number[]): number[] =>
      box.map((part, axis) => part[name].step * strides[axis]);
    const depths = [...box.map(({taps}) => taps), channels];
    const from = (operand: Operand, offset: number): Operand =>
      sizeOf(depths) > 0 ? {...operand, ...offsetBy(operand, offset)} : operand;
    const taps = collapseAxes(depths, [[...steps('tap', filterStrides), isTransposed ? 1 : filterRow]]);
    runGemmOver(
      launcher,
      from(image, start('source', imageStrides)),
      {
        source: from(filter, start('tap', filterStrides)),
        count: groups,
        stride: filterRow / groups,
        depths: taps.shape,
        depthStrides: taps.strides[0],
        columns,
        columnStride: isTransposed ? filterRow : 1,
      },
      out,
      {
        lengths: [out.shape[0], ...box.map(({pixels}) => pixels)],
        strides: [imageStride, ...steps('source', imageStrides)],
        outStrides: [outStride, ...steps('pixel', outStrides)],
        outOffset: start('pixel', outStrides),
      },
      {
        lengths: depths,
        strides: [...box.map(({sourcePerTap}, axis) => sourcePerTap * imageStrides[axis]), 1],
      },
    );
  };
  run([]);
}
