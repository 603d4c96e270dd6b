import {type DataType, isTypedArray} from './dtypes.js';
import {fail} from './errors.js';

/** The most elements that one tensor may hold: an index must fit an int32. */
export const MAX_SIZE = 0x7fffffff;

/** The most members of a JavaScript list whose length comes from a number: strings, rows, lengths. */
export const MAX_LIST_LENGTH = 2 ** 24;

/** TensorFlow's own limit. */
const MAX_RANK = 254;

/** Refuses a count before anything of that length is made, and gives it otherwise. */
export function checkLimit(count: number, what: string, limit = MAX_LIST_LENGTH): number {
  return count > limit ? fail(`${count} ${what} are more than the limit of ${limit}.`) : count;
}

/** Says whether a value can serve as a shape or as axes, as an array and the result of `dataSync` both can. */
export function isIndexList(value: unknown): value is readonly number[] {
  return Array.isArray(value) || isTypedArray(value);
}

/** The number of elements of a shape. */
export function sizeOf(shape: readonly number[]): number {
  let size = 1;
  for (let axis = 0; axis < shape.length; axis++) size *= shape[axis];
  return size;
}

/** Row-major strides, one for each axis; the last is 1. */
export function stridesOf(shape: readonly number[]): number[] {
  const strides = new Array<number>(shape.length);
  for (let axis = shape.length - 1, stride = 1; axis >= 0; stride *= shape[axis--]) strides[axis] = stride;
  return strides;
}

/** Says whether two shapes are equal. */
export function sameShape(a: readonly unknown[], b: readonly unknown[]): boolean {
  return a.length === b.length && a.every((length, axis) => length === b[axis]);
}

/** A shape as errors show it. */
export function showShape(shape: readonly unknown[]): string {
  return `[${shape}]`;
}

/** Refuses a shape that no tensor can have, and gives its size otherwise. */
export function checkShape(shape: readonly number[], dtype?: DataType): number {
  if (!isIndexList(shape) || !shape.every((length) => Number.isInteger(length) && length >= 0)) {
    fail(`a shape must be a list of whole numbers, none negative, but got ${showShape(shape)}.`);
  }
  checkLimit(shape.length, 'axes', MAX_RANK);
  const size = sizeOf(shape);
  if (dtype === 'string') checkLimit(size, 'strings');
  if (size > MAX_SIZE) fail(`the shape ${showShape(shape)} has more than ${MAX_SIZE} elements.`);
  return size;
}

/** The shape that two shapes broadcast to. */
export function broadcastShapes(a: readonly number[], b: readonly number[]): number[] {
  const [long, short] = a.length < b.length ? [b, a] : [a, b];
  const lead = long.length - short.length;
  return long.map((length, axis) => {
    const other = short[axis - lead] ?? 1;
    if (length !== other && length !== 1 && other !== 1) {
      fail(`the shapes ${showShape(a)} and ${showShape(b)} do not broadcast.`);
    }
    return length === 1 ? other : length;
  });
}

/** The strides with which a tensor of `shape` is read when broadcast to `rank` axes. */
export function broadcastStrides(shape: readonly number[], rank: number): number[] {
  const strides = stridesOf(shape).map((stride, axis) => (shape[axis] === 1 ? 0 : stride));
  return [...new Array<number>(rank - shape.length).fill(0), ...strides];
}

/** An axis, which may count from the end, as an index from 0. */
export function parseAxis(axis: number, rank: number): number {
  if (!Number.isInteger(axis) || axis < -rank || axis >= rank) {
    fail(`the axis ${axis} is not one of a tensor of rank ${rank}.`);
  }
  return axis < 0 ? axis + rank : axis;
}

/** One axis, several, or with none given all of them, as indices from 0. */
export function parseAxes(axes: number | readonly number[] | null | undefined, rank: number): number[] {
  if (axes == null) return Array.from({length: rank}, (_, axis) => axis);
  return (isIndexList(axes) ? [...axes] : [axes]).map((axis) => parseAxis(axis, rank));
}

/** Replaces the one -1 that a shape may have, so that it holds the elements of `from`. */
export function resolveShape(shape: readonly number[], from: readonly number[]): number[] {
  if (!isIndexList(shape)) checkShape(shape);
  const size = sizeOf(from);
  const unknown = shape.indexOf(-1);
  const resolved = [...shape];
  if (unknown >= 0) resolved[unknown] = size / -sizeOf(shape);
  if (sizeOf(resolved) !== size || !resolved.every((length) => Number.isInteger(length) && length >= 0)) {
    fail(`a tensor of shape ${showShape(from)} cannot take the shape ${showShape(shape)}.`);
  }
  return resolved;
}

/** Flat values as nested arrays. */
export function nest(values: ArrayLike<unknown>, shape: readonly number[]): unknown {
  if (shape.includes(0)) checkLimit(sizeOf(shape.slice(0, shape.indexOf(0))), 'empty rows');
  let next = 0;
  const build = (axis: number): unknown =>
    axis === shape.length ? values[next++] : Array.from({length: shape[axis]}, () => build(axis + 1));
  return build(0);
}
