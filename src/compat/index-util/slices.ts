import type {TensorInfo} from '../../core/types.js';
import {checkCounts} from '../../contracts/checks.js';
import {resolveSlice, resolveStridedSlice} from '../../contracts/geometry/slices.js';

/** Throws unless the box has a start and a size for each axis, and lies in the input. */
export function assertParamsValid({shape}: TensorInfo, begin: number[], size: number[]): void {
  resolveSlice(shape, {
    begin: checkCounts(begin, 'begin', shape.length),
    size: checkCounts(size, 'size', shape.length),
  });
}

/** The start and size of a slice on every axis. */
export function parseSliceParams(
  x: TensorInfo,
  begin: number | number[],
  size?: number | number[],
): number[][] {
  const box = resolveSlice(x.shape, {begin, size});
  return [box.begin, box.size];
}

/** The bits that are set. */
export function maskToAxes(mask: number): number[] {
  return [...new Array(32).keys()].filter((axis) => (mask >> axis) & 1);
}

/** The number of steps from each start to its end. */
export function computeOutShape(begin: number[], end: number[], strides: number[]): number[] {
  return begin.map((start, axis) => Math.ceil((end[axis] - start) / strides[axis]));
}

/** Says whether the elements of a box follow each other in the flat values. */
export function isSliceContinous(shape: number[], begin: number[], size: number[]): boolean {
  const first = size.findIndex((length) => length > 1);
  return (
    first < 0 || shape.every((length, axis) => axis <= first || (begin[axis] === 0 && size[axis] === length))
  );
}

/** The place of a coordinate in the flat values, given `Tensor.strides`. */
export function computeFlatOffset(begin: number[], strides: number[]): number {
  return begin.reduce((offset, at, axis) => offset + at * (axis < begin.length - 1 ? strides[axis] : 1), 0);
}

export type SliceInfo = {
  finalShapeSparse: number[];
  finalShape: number[];
  isIdentity: boolean;
  sliceDim0: boolean;
  isSimpleSlice: boolean;
  begin: number[];
  end: number[];
  strides: number[];
};

/** A strided slice with its masks applied: bounds for each axis, and its shape with and without its new axes. */
export function sliceInfo(
  xShape: number[],
  begin: number[],
  end: number[],
  strides: number[],
  beginMask: number,
  endMask: number,
  ellipsisMask: number,
  newAxisMask: number,
  shrinkAxisMask: number,
): SliceInfo {
  const {ranges, shape} = resolveStridedSlice(xShape, {
    begin,
    end,
    strides,
    beginMask,
    endMask,
    ellipsisMask,
    newAxisMask,
    shrinkAxisMask,
  });
  const isWhole = ranges.map(
    ({start, stop, step}, axis) => step === 1 && start === 0 && stop === xShape[axis],
  );
  return {
    finalShapeSparse: ranges.filter(({isDropped}) => !isDropped).map(({count}) => count),
    finalShape: shape,
    isIdentity: isWhole.every(Boolean),
    sliceDim0: isWhole.every((whole, axis) => whole || (axis === 0 && ranges[0].step === 1)),
    isSimpleSlice: ranges.every(({step}) => step === 1),
    begin: ranges.map(({start}) => start),
    end: ranges.map(({stop}) => stop),
    strides: ranges.map(({step}) => step),
  };
}
