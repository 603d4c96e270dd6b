import {broadcastShapes} from '../../core/shapes.js';

/** The axes of the input that are repeated to give the output. */
export function getBroadcastDims(inShape: number[], outShape: number[]): number[] {
  const lead = outShape.length - inShape.length;
  return [...inShape.keys()].filter((axis) => inShape[axis] === 1 && outShape[lead + axis] > 1);
}

/** The axes of the output that a sum must remove to give the input. */
export function getReductionAxes(inShape: number[], outShape: number[]): number[] {
  const lead = outShape.length - inShape.length;
  return [...outShape.keys()].filter(
    (axis) => axis < lead || (inShape[axis - lead] === 1 && outShape[axis] > 1),
  );
}

/** The shape that two shapes broadcast to. It throws if there is none. */
export function assertAndGetBroadcastShape(shapeA: number[], shapeB: number[]): number[] {
  return broadcastShapes(shapeA, shapeB);
}
