// The views that make a strided copy of each kernel that only moves elements.
import {broadcastStrides, parseAxis, sizeOf, stridesOf} from '../../core/shapes.js';
import {lanesAlong} from './lanes.js';
import {boxView, type StridedView, transposedView} from './strided-view.js';

/** Reads a tensor `reps[i]` times along each axis `i`. */
export function tiledView(shape: number[], reps: number[]): StridedView {
  return {
    shape: shape.flatMap((length, axis) => [reps[axis], length]),
    offset: 0,
    strides: stridesOf(shape).flatMap((stride) => [0, stride]),
  };
}

export function broadcastView(shape: number[], target: number[]): StridedView {
  return {shape: target, offset: 0, strides: broadcastStrides(shape, target.length)};
}

/** The input of `DepthToSpace` with its channels as blocks, and the order in which the output takes those axes. */
export function depthBlocks(
  shape: number[],
  block: number,
  format = 'NHWC',
): {shape: number[]; perm: number[]} {
  return format === 'NHWC'
    ? {shape: [...shape.slice(0, 3), block, block, shape[3] / block ** 2], perm: [0, 1, 3, 2, 4, 5]}
    : {shape: [shape[0], block, block, shape[1] / block ** 2, ...shape.slice(2)], perm: [0, 3, 4, 1, 5, 2]};
}

export function depthToSpaceView(shape: number[], block: number, format?: string): StridedView {
  const blocks = depthBlocks(shape, block, format);
  return transposedView(blocks.shape, blocks.perm);
}

/** Where each part lies in the whole that they make up along an axis. A part may lack that axis. */
export function partViews(whole: number[], axis: number, parts: {shape: number[]}[]): StridedView[] {
  const {outer, length, inner} = lanesAlong(whole, axis);
  const at = parseAxis(axis, whole.length);
  let offset = 0;
  return parts.map(({shape}) => {
    const run = shape.length < whole.length ? inner : shape[at] * inner;
    offset += run;
    return {shape: [outer, run], offset: offset - run, strides: [length * inner, 1]};
  });
}

/** The diagonal of the square that has a tensor of this shape along each side. */
export function diagonalView(shape: number[]): StridedView {
  const size = sizeOf(shape);
  return {shape: [size], offset: 0, strides: [size + 1]};
}

/** The part of a padded tensor that holds the input, on the axes before `axes`; it spans all of the others. */
export function interiorView(padded: number[], paddings: number[][], axes = padded.length): StridedView {
  return boxView(
    padded,
    paddings.map(([before], axis) => (axis < axes ? before : 0)),
    paddings.map(([before, after], axis) => padded[axis] - (axis < axes ? before + after : 0)),
  );
}

/** One side of the padding on one axis. */
export interface Margin {
  axis: number;
  isAfter: boolean;
  view: StridedView;
}

/** Boxes that cover the padding once, innermost axis first. Each lies beside the input and the margins before it. */
export function margins(padded: number[], paddings: number[][]): Margin[] {
  const found: Margin[] = [];
  for (let axis = padded.length - 1; axis >= 0; axis--) {
    paddings[axis].forEach((width, side) => {
      if (width === 0) return;
      const view = interiorView(padded, paddings, axis);
      view.shape[axis] = width;
      view.offset += side * (padded[axis] - width) * view.strides[axis];
      found.push({axis, isAfter: side === 1, view});
    });
  }
  return found;
}

/** Where in the padded tensor a margin finds its mirror image. */
export function mirroredView({axis, isAfter, view}: Margin, mode: 'reflect' | 'symmetric'): StridedView {
  const skipped = mode === 'reflect' ? 1 : 0;
  const distance = isAfter ? -1 - skipped : 2 * view.shape[axis] - 1 + skipped;
  return {
    shape: view.shape,
    offset: view.offset + distance * view.strides[axis],
    strides: view.strides.map((stride, each) => (each === axis ? -stride : stride)),
  };
}
