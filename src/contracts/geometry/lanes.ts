import {fail} from '../../core/errors.js';
import {parseAxes, parseAxis, showShape} from '../../core/shapes.js';

/** A tensor seen as `[outer, length, inner]`, by a kernel that works along the middle axis. */
export interface Lanes {
  outer: number;
  length: number;
  inner: number;
}

/** The axes from `start` up to but not including `end`, as one. */
function lanesBetween(shape: number[], start: number, end: number): Lanes {
  const lanes = {outer: 1, length: 1, inner: 1};
  for (let axis = 0; axis < shape.length; axis++) {
    if (axis < start) lanes.outer *= shape[axis];
    else if (axis < end) lanes.length *= shape[axis];
    else lanes.inner *= shape[axis];
  }
  return lanes;
}

/** A tensor along one axis, which may count from the end. */
export function lanesAlong(shape: number[], axis: number): Lanes {
  const at = parseAxis(axis, shape.length);
  return lanesBetween(shape, at, at + 1);
}

/** What a reduction takes for its axes: one, several, or none for all. */
export type Axes = number | number[] | null | undefined;

/** The shape that is left when `axes` are reduced: without them, or with a length of 1 in their place. */
export function reducedShape(shape: number[], axes: Axes, keepDims?: boolean): number[] {
  const reduced = parseAxes(axes, shape.length);
  if (reduced.some((axis, index) => reduced.indexOf(axis) < index)) {
    fail(`the axes ${showShape(reduced)} name one axis twice.`);
  }
  return keepDims
    ? shape.map((length, axis) => (reduced.includes(axis) ? 1 : length))
    : shape.filter((_, axis) => !reduced.includes(axis));
}

/**
 * A reduction as passes that each take the result of the one before, so that nothing is transposed. Each run of
 * neighbouring axes is one pass, and there is always at least one.
 */
export function reductionPasses(shape: number[], axes: Axes): Lanes[] {
  const reduced = parseAxes(axes, shape.length);
  const left = shape.slice();
  const passes: Lanes[] = [];
  for (let start = 0; start < left.length; start++) {
    if (left[start] === 1 || !reduced.includes(start)) continue;
    let end = start + 1;
    while (end < left.length && (left[end] === 1 || reduced.includes(end))) end++;
    passes.push(lanesBetween(left, start, end));
    left.fill(1, start, end);
  }
  return passes.length > 0 ? passes : [lanesBetween(shape, 0, 0)];
}
