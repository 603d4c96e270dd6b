import {stridesOf} from '../../core/shapes.js';

/** Where the element at each coordinate lies in a flat buffer. A stride may be zero or negative. */
export interface StridedView {
  shape: number[];
  offset: number;
  strides: number[];
}

/** All of a tensor, in order. */
export function wholeView(shape: number[]): StridedView {
  return {shape, offset: 0, strides: stridesOf(shape)};
}

/** The box of `size` elements that starts at `begin`. */
export function boxView(shape: number[], begin: number[], size: number[]): StridedView {
  const strides = stridesOf(shape);
  return {shape: size, offset: begin.reduce((sum, at, axis) => sum + at * strides[axis], 0), strides};
}

export function transposedView(shape: number[], perm: number[]): StridedView {
  const strides = stridesOf(shape);
  return {shape: perm.map((axis) => shape[axis]), offset: 0, strides: perm.map((axis) => strides[axis])};
}

export function reversedView(shape: number[], axes: number[]): StridedView {
  const view = wholeView(shape);
  for (const axis of new Set(axes)) {
    view.offset += (shape[axis] - 1) * view.strides[axis];
    view.strides[axis] *= -1;
  }
  return view;
}

/**
 * The fewest axes that visit the same elements in the same order, for several sets of strides at once. There is
 * always at least one.
 */
export function collapseAxes(
  shape: number[],
  strideSets: number[][],
): {shape: number[]; strides: number[][]} {
  const lengths: number[] = [];
  const strides = strideSets.map((): number[] => []);
  shape.forEach((length, axis) => {
    if (length === 1) return;
    const last = lengths.length - 1;
    const joins = last >= 0 && strideSets.every((set, which) => strides[which][last] === set[axis] * length);
    const at = joins ? last : last + 1;
    lengths[at] = joins ? lengths[last] * length : length;
    strideSets.forEach((set, which) => (strides[which][at] = set[axis]));
  });
  return lengths.length > 0 ? {shape: lengths, strides} : {shape: [1], strides: strideSets.map(() => [1])};
}
