// The members of `tf.util` that work on shapes. Their strides leave out the last axis.
import {fail} from '../../core/errors.js';
import {parseAxes, resolveShape, showShape, stridesOf} from '../../core/shapes.js';

/** Says whether a shape has no axes. */
export function isScalarShape(shape: number[]): boolean {
  return shape.length === 0;
}

/** The width and height of a nearly square grid of at least `size` cells. */
export function sizeToSquarishShape(size: number): [number, number] {
  const width = Math.ceil(Math.sqrt(size));
  return [width, Math.ceil(size / width)];
}

/** The shape with its -1 replaced, so that it holds `size` elements. */
export function inferFromImplicitShape(shape: number[], size: number): number[] {
  return size === 0 && !shape.includes(-1) ? shape : resolveShape(shape, [size]);
}

/** One axis, several, or with none given all of them, as indices from 0. */
export function parseAxisParam(axis: number | number[] | null | undefined, shape: number[]): number[] {
  return parseAxes(axis, shape.length);
}

/** The shape without the given axes, by default all of length 1, and the axes that are left. */
export function squeezeShape(shape: number[], axis?: number[]): {newShape: number[]; keptDims: number[]} {
  const dropped = axis?.length ? parseAxes(axis, shape.length) : undefined;
  if (dropped?.some((each) => shape[each] !== 1)) {
    fail(`The axes ${showShape(dropped)} of ${showShape(shape)} are not all of length 1.`);
  }
  const keptDims = [...shape.keys()].filter((each) =>
    dropped ? !dropped.includes(each) : shape[each] !== 1,
  );
  return {newShape: keptDims.map((each) => shape[each]), keptDims};
}

/** The steps in flat values along each axis but the last. */
export function computeStrides(shape: number[]): number[] {
  return stridesOf(shape).slice(0, -1);
}

/** The place in flat values of a location. */
export function locToIndex(locs: number[], rank: number, strides: number[]): number {
  let index = 0;
  for (let axis = 0; axis < rank; axis++) index += locs[axis] * (axis < rank - 1 ? strides[axis] : 1);
  return index;
}

/** The location of a place in flat values. */
export function indexToLoc(index: number, rank: number, strides: number[]): number[] {
  return Array.from({length: rank}, (_, axis) =>
    Math.floor((axis > 0 ? index % strides[axis - 1] : index) / (axis < rank - 1 ? strides[axis] : 1)),
  );
}
