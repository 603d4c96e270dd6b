// Shapes for reductions, in which the reduced axes are moved to the end.
import {fail} from '../../core/errors.js';
import {sameShape, showShape} from '../../core/shapes.js';
import {nearestDivisor} from '../util/arrays.js';

/** A reduction of more values than this is done in stages. */
export const PARALLELIZE_THRESHOLD = 30;

export interface ReduceInfo {
  windowSize: number;
  batchSize: number;
  inSize: number;
  outSize: number;
}

/** How many values one stage of a reduction takes at a time. */
export function computeOptimalWindowSize(inSize: number): number {
  return inSize <= PARALLELIZE_THRESHOLD ? inSize : nearestDivisor(inSize, Math.floor(Math.sqrt(inSize)));
}

/** The last `numAxes` axes. */
export function getInnerMostAxes(numAxes: number, rank: number): number[] {
  return Array.from({length: numAxes}, (_, index) => rank - numAxes + index);
}

/** Says whether the axes are the last ones, in order. */
export function axesAreInnerMostDims(axes: number[], rank: number): boolean {
  return sameShape(axes, getInnerMostAxes(axes.length, rank));
}

/** Throws unless the axes are the last ones, in order. */
export function assertAxesAreInnerMostDims(msg: string, axes: number[], rank: number): void {
  if (!axesAreInnerMostDims(axes, rank))
    fail(`${msg} takes only the last axes, but got ${showShape(axes)} of rank ${rank}.`);
}

/** Interleaves two locations: `reduceLoc` goes on the given axes, and `outputLoc` on the others. */
export function combineLocations(outputLoc: number[], reduceLoc: number[], axes: number[]): number[] {
  let [kept, reduced] = [0, 0];
  return [...outputLoc, ...reduceLoc].map((_, axis) =>
    axes.includes(axis) ? reduceLoc[reduced++] : outputLoc[kept++],
  );
}

/** The lengths of the axes that a reduction keeps, and of those that it reduces. */
export function computeOutAndReduceShapes(aShape: number[], axes: number[]): [number[], number[]] {
  return [aShape.filter((_, axis) => !axes.includes(axis)), axes.map((axis) => aShape[axis])];
}

/** A reduced shape with a 1 for each reduced axis. */
export function expandShapeToKeepDim(shape: number[], axes: number[]): number[] {
  return combineLocations(
    shape,
    axes.map(() => 1),
    axes,
  );
}

/** The order that puts the given axes last, or null if they are. */
export function getAxesPermutation(axes: number[], rank: number): number[] | null {
  if (axesAreInnerMostDims(axes, rank)) return null;
  return [...getInnerMostAxes(rank, rank).filter((axis) => !axes.includes(axis)), ...axes];
}

/** The order that undoes another. */
export function getUndoAxesPermutation(axes: number[]): number[] {
  return axes.map((_, axis) => axes.indexOf(axis));
}
