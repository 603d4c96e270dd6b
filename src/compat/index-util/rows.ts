import {sizeOf, stridesOf} from '../../core/shapes.js';
import type {TensorInfo} from '../../core/types.js';
import {requireDataType} from '../../contracts/checks.js';
import {ScatterNd} from '../../contracts/gathering.js';
import {indexedRows, scatteredRows} from '../../contracts/geometry/indexed-rows.js';

/** Checks the inputs of `gatherND`, and gives the result's shape, the count and size of its rows, and the strides in rows. */
export function prepareAndValidate(
  tensor: TensorInfo,
  indices: TensorInfo,
): [number[], number, number, number[]] {
  requireDataType('int32', {indices});
  const {shape, count, inner, lengths} = indexedRows(tensor.shape, indices.shape);
  return [shape, count, inner, stridesOf(lengths)];
}

/** Throws unless `scatterND` takes these arguments. */
export function validateInput(updates: TensorInfo, indices: TensorInfo, shape: number[]): void {
  ScatterNd.rule({indices, updates}, {shape});
}

/** Throws unless there is one update of the right shape for each coordinate. */
export function validateUpdateShape(shape: number[], indices: TensorInfo, updates: TensorInfo): void {
  validateInput(updates, indices, shape);
}

export interface ScatterShapeInfo {
  sliceRank: number;
  numUpdates: number;
  sliceSize: number;
  strides: number[];
  outputSize: number;
}

/** The rows that `scatterND` writes. */
export function calculateShapes(
  _updates: TensorInfo,
  indices: TensorInfo,
  shape: number[],
): ScatterShapeInfo {
  const {count, inner, lengths} = scatteredRows(shape, indices.shape);
  return {
    sliceRank: lengths.length,
    numUpdates: count,
    sliceSize: inner,
    strides: stridesOf(lengths),
    outputSize: sizeOf(shape),
  };
}
