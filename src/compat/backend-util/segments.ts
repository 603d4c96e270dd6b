import type {Spec} from '../../core/types.js';
import {gatherLayout} from '../../contracts/geometry/indexed-rows.js';
import {nearestDivisor} from '../util/arrays.js';
import {PARALLELIZE_THRESHOLD} from './axes.js';

export interface SegOpInfo {
  windowSize: number;
  batchSize: number;
  inSize: number;
  numSegments: number;
}

export interface GatherOpShapeInfo {
  batchSize: number;
  sliceSize: number;
  outerSize: number;
  dimSize: number;
  outputShape: number[];
}

/** How many values one stage of a segment sum takes at a time: more than there are segments, so that it shrinks. */
export function segOpComputeOptimalWindowSize(inSize: number, numSegments: number): number {
  if (inSize <= PARALLELIZE_THRESHOLD) return inSize;
  return nearestDivisor(inSize, Math.max(Math.floor(Math.sqrt(inSize)), numSegments + 1));
}

/** The shape with `numSegments` on the axis. */
export function computeOutShape(aShape: number[], axis: number, numSegments: number): number[] {
  return aShape.map((length, at) => (at === axis ? numSegments : length));
}

/** A gather's input as `[batchSize, outerSize, dimSize, sliceSize]`, and the shape of its result. */
export function collectGatherOpShapeInfo(
  x: Spec,
  indices: Spec,
  axis: number,
  batchDims: number,
): GatherOpShapeInfo {
  const {batch, inner, outer, length, shape} = gatherLayout(x.shape, indices.shape, {axis, batchDims});
  return {batchSize: batch, sliceSize: inner, outerSize: outer, dimSize: length, outputShape: shape};
}
