import {kernel, like} from '../core/contract.js';
import {checkDataType, type UnaryInputs} from '../core/contracts.js';
import {type DataType, isBoxed} from '../core/dtypes.js';
import {fail} from '../core/errors.js';
import {moves} from '../core/moves.js';
import {checkShape, sameShape, showShape} from '../core/shapes.js';
import type {Spec, TensorInfo} from '../core/types.js';
import {checkCount, requireDataType} from './checks.js';
import {type GatherAttributes, gatherLayout, indexedRows, scatteredRows} from './geometry/indexed-rows.js';
import {byParts} from './traits/by-parts.js';

export const GatherV2 = kernel<{x: TensorInfo; indices: TensorInfo}, GatherAttributes>(
  'GatherV2',
  ({x, indices}, attrs) => {
    requireDataType('int32', {indices});
    return {shape: gatherLayout(x.shape, indices.shape, attrs).shape, dtype: x.dtype};
  },
  {...moves, role: 'gather'},
);

export const GatherNd = kernel<{params: TensorInfo; indices: TensorInfo}>(
  'GatherNd',
  ({params, indices}) => {
    requireDataType('int32', {indices});
    return {shape: indexedRows(params.shape, indices.shape).shape, dtype: params.dtype};
  },
  moves,
);

function checkUpdates(shape: number[], indices: Spec, updates: Spec): void {
  requireDataType('int32', {indices});
  checkShape(shape);
  if (indices.shape.length === 0) fail('the indices must have at least one axis.');
  const expected = scatteredRows(shape, indices.shape).shape;
  if (!sameShape(updates.shape, expected)) {
    fail(
      `indices ${showShape(indices.shape)} into ${showShape(shape)} need updates of shape ${showShape(expected)}, but got ${showShape(updates.shape)}.`,
    );
  }
}

/** Updates of one place add up; for booleans that means "or". */
export const ScatterNd = kernel<{indices: TensorInfo; updates: TensorInfo}, {shape: number[]}>(
  'ScatterNd',
  ({indices, updates}, {shape}) => {
    checkUpdates(shape, indices, updates);
    return {shape, dtype: updates.dtype};
  },
  byParts<{shape: number[]}>(({shape}) => ({shape: [...shape, 2]})),
);

/** The last update of a place wins, in this and in `SparseToDense`. */
export const TensorScatterUpdate = kernel<{tensor: TensorInfo; indices: TensorInfo; updates: TensorInfo}>(
  'TensorScatterUpdate',
  ({tensor, indices, updates}) => {
    requireDataType(tensor.dtype, {updates});
    checkUpdates(tensor.shape, indices, updates);
    return like(tensor);
  },
  moves,
);

export const SparseToDense = kernel<
  {sparseIndices: TensorInfo; sparseValues: TensorInfo; defaultValue: TensorInfo},
  {outputShape: number[]}
>(
  'SparseToDense',
  ({sparseIndices, sparseValues, defaultValue}, {outputShape}) => {
    requireDataType('int32', {sparseIndices});
    requireDataType(sparseValues.dtype, {defaultValue});
    checkShape(outputShape);
    const {count, lengths} = scatteredRows(outputShape, sparseIndices.shape);
    if (sparseIndices.shape.length > 2 || lengths.length !== outputShape.length) {
      fail(
        `indices of shape ${showShape(sparseIndices.shape)} are not a list of places in ${showShape(outputShape)}.`,
      );
    }
    if (sparseValues.shape.length > 0 && !sameShape(sparseValues.shape, [count])) {
      fail(
        `${count} indices need one value or ${count}, but got the shape ${showShape(sparseValues.shape)}.`,
      );
    }
    if (defaultValue.shape.length > 0)
      fail(`the default value must be a scalar, but is ${showShape(defaultValue.shape)}.`);
    return {shape: outputShape, dtype: sparseValues.dtype};
  },
  moves,
);

/** An index out of range gives a row that is all off, as in TensorFlow. */
export const OneHot = kernel<
  {indices: TensorInfo},
  {depth: number; onValue: number; offValue: number; dtype: DataType}
>('OneHot', ({indices}, {depth, dtype}) => {
  requireDataType('int32', {indices});
  if (isBoxed(checkDataType(dtype))) fail(`the result cannot be ${dtype}.`);
  return {shape: [...indices.shape, checkCount(depth, 'depth')], dtype};
});

export const Diag = kernel<UnaryInputs>(
  'Diag',
  ({x}) => ({shape: [...x.shape, ...x.shape], dtype: x.dtype}),
  moves,
);
