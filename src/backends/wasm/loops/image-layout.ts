// Convolutions run with channels last. These bring other layouts to that one and back.
import {sizeOf} from '../../../core/shapes.js';
import {boxView, transposedView, wholeView} from '../../../contracts/geometry/strided-view.js';
import type {Address, Launcher, Operand} from '../launch.js';
import {computeWithEpilogue} from './epilogue.js';
import {fill} from './fill.js';
import {stridedCopy} from './strided-copy.js';

function floatScratch(launcher: Launcher, shape: number[]): Operand {
  return {...launcher.scratch(sizeOf(shape)), shape, dtype: 'float32'};
}

/** `x` with channels last and zeros around its spatial axes. It is `x` itself where that changes nothing. */
export function paddedImage(
  launcher: Launcher,
  x: Operand,
  channelsFirst: boolean,
  before: number[] = [],
  after: number[] = [],
): Operand {
  if (!channelsFirst && ![...before, ...after].some(Boolean)) return x;
  const axes = [...x.shape.keys()];
  const view = channelsFirst ? transposedView(x.shape, [0, ...axes.slice(2), 1]) : wholeView(x.shape);
  const begin = axes.map((axis) => before[axis - 1] ?? 0);
  const padded = floatScratch(
    launcher,
    view.shape.map((length, axis) => begin[axis] + length + (after[axis - 1] ?? 0)),
  );
  const {shape} = padded;
  shape.forEach((length, axis) => {
    for (const [start, end] of [
      [0, begin[axis]],
      [begin[axis] + view.shape[axis], length],
    ]) {
      fill(
        launcher,
        padded,
        0,
        boxView(
          shape,
          axes.map((other) => (other === axis ? start : 0)),
          shape.with(axis, end - start),
        ),
      );
    }
  });
  stridedCopy(launcher, x, view, padded, boxView(shape, begin, view.shape));
  return padded;
}

/** Has `compute` give `out`, through its epilogue, with channels last. */
export function computeImage(
  launcher: Launcher,
  out: Operand,
  channelsFirst: boolean,
  compute: (out: Operand) => void,
): void {
  computeWithEpilogue(launcher, out, !channelsFirst, (result) => {
    if (!channelsFirst) return compute(result);
    const [batch, channels, ...spatial] = out.shape;
    const image = floatScratch(launcher, [batch, ...spatial, channels]);
    compute(image);
    stridedCopy(
      launcher,
      image,
      transposedView(image.shape, [0, spatial.length + 1, ...spatial.map((_, axis) => axis + 1)]),
      result,
    );
  });
}

/** Each channel repeated, so that a filter with a multiplier is one without. */
export function repeatChannels(launcher: Launcher, image: Operand, multiplier: number): Address {
  if (multiplier === 1) return image;
  const size = sizeOf(image.shape);
  const repeated = launcher.scratch(size * multiplier);
  stridedCopy(launcher, image, {shape: [size, multiplier], offset: 0, strides: [1, 0]}, repeated);
  return repeated;
}
