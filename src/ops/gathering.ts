import * as contracts from '../contracts/gathering.js';
import {toTensor} from '../core/conversion.js';
import type {DataType} from '../core/dtypes.js';
import {fail} from '../core/errors.js';
import {op} from '../core/operation.js';
import {parseAxis, sameShape, showShape, stridesOf} from '../core/shapes.js';
import {run, type Tensor, tensorOf} from '../core/tensor.js';
import type {Rank, Scalar, ScalarLike, ShapeMap, Tensor2D, TensorLike} from '../core/types.js';

function toIndices(indices: Tensor | TensorLike): Tensor {
  return toTensor(indices, 'indices', 'int32');
}

/**
 * The slices at some indices along an axis. The first `batchDims` axes are shared with the indices.
 * @example
 * tf.gather([10, 20, 30], [2, 0]).arraySync(); // [30, 10]
 */
export const gather = op(
  'gather',
  <T extends Tensor>(x: T | TensorLike, indices: Tensor | TensorLike, axis?: number, batchDims?: number): T =>
    run(
      contracts.GatherV2,
      {x: toTensor(x, 'x'), indices: toIndices(indices)},
      {axis: axis ?? 0, batchDims: batchDims ?? 0},
    ),
);

/** The slices at some coordinates, each of which lies along the last axis of `indices`. */
export const gatherND = op('gatherND', (x: Tensor | TensorLike, indices: Tensor | TensorLike): Tensor =>
  run(contracts.GatherNd, {params: toTensor(x, 'x'), indices: toIndices(indices)}, {}),
);

/** Zeros of that shape, with each update added at its coordinate. */
export const scatterND = op(
  'scatterND',
  <R extends Rank>(
    indices: Tensor | TensorLike,
    updates: Tensor | TensorLike,
    shape: ShapeMap[R],
  ): Tensor<R> =>
    run(contracts.ScatterNd, {indices: toIndices(indices), updates: toTensor(updates, 'updates')}, {shape}),
);

/** A copy of a tensor, with each update written at its coordinate. */
export const tensorScatterUpdate = op(
  'tensorScatterUpdate',
  <R extends Rank>(
    tensor: Tensor<R> | TensorLike,
    indices: Tensor | TensorLike,
    updates: Tensor | TensorLike,
  ): Tensor<R> => {
    const input = toTensor(tensor, 'tensor');
    return run(
      contracts.TensorScatterUpdate,
      {tensor: input, indices: toIndices(indices), updates: toTensor(updates, 'updates', input.dtype)},
      {},
    );
  },
);

/** A tensor of `defaultValue`, by default zero, with some values written at their coordinates. */
export const sparseToDense = op(
  'sparseToDense',
  <R extends Rank>(
    sparseIndices: Tensor | TensorLike,
    sparseValues: Tensor | TensorLike,
    outputShape: ShapeMap[R],
    defaultValue?: Scalar | ScalarLike,
  ): Tensor<R> => {
    const values = toTensor(sparseValues, 'sparseValues');
    const rest = toTensor(defaultValue ?? (values.dtype === 'string' ? '' : 0), 'defaultValue', values.dtype);
    return run(
      contracts.SparseToDense,
      {sparseIndices: toIndices(sparseIndices), sparseValues: values, defaultValue: rest},
      {outputShape},
    );
  },
);

/**
 * For each index a row of `depth` elements, on at that index and off elsewhere.
 * @example
 * tf.oneHot([0, 2], 3).arraySync(); // [[1, 0, 0], [0, 0, 1]]
 */
export const oneHot = op(
  'oneHot',
  (
    indices: Tensor | TensorLike,
    depth: number,
    onValue: number = 1,
    offValue: number = 0,
    dtype: DataType = 'int32',
  ): Tensor => run(contracts.OneHot, {indices: toIndices(indices)}, {depth, onValue, offValue, dtype}),
);

/** A tensor of twice the rank, with `x` on its diagonal and zeros elsewhere. */
export const diag = op('diag', (x: Tensor | TensorLike): Tensor =>
  run(contracts.Diag, {x: toTensor(x, 'x')}, {}),
);

/** The flat positions of the true elements. */
async function truePositions(mask: Tensor): Promise<number[]> {
  const positions: number[] = [];
  (await mask.data()).forEach((value, position) => value && positions.push(position));
  return positions;
}

/** The coordinates of the true elements, one in each row. */
export const whereAsync = op('whereAsync', async (condition: Tensor | TensorLike): Promise<Tensor2D> => {
  const mask = toTensor(condition, 'condition', 'bool');
  const {shape, rank} = mask;
  const strides = stridesOf(shape);
  const positions = await truePositions(mask);
  const coordinates = Int32Array.from({length: positions.length * rank}, (_, index) => {
    const axis = index % rank;
    return Math.floor(positions[Math.floor(index / rank)] / strides[axis]) % shape[axis];
  });
  return tensorOf<Tensor2D>(coordinates, [positions.length, rank], 'int32');
});

// An op's scope ends at its first await, so what follows needs one of its own.
const gatherMasked = op(
  'booleanMaskAsync',
  (tensor: Tensor | TensorLike, shape: number[], positions: number[], axis: number): Tensor =>
    gather(toTensor(tensor, 'tensor').reshape(shape), positions, axis),
);

/** The slices where a mask is true. The mask covers the axes from `axis` on, which become one. */
export const booleanMaskAsync = op(
  'booleanMaskAsync',
  async (tensor: Tensor | TensorLike, mask: Tensor | TensorLike, axis?: number): Promise<Tensor> => {
    const shape = toTensor(tensor, 'tensor').shape.slice();
    const kept = toTensor(mask, 'mask', 'bool');
    const at = parseAxis(axis ?? 0, shape.length);
    if (kept.rank === 0 || !sameShape(shape.slice(at, at + kept.rank), kept.shape)) {
      fail(`a mask of shape ${showShape(kept.shape)} does not fit ${showShape(shape)} from axis ${at}.`);
    }
    shape.splice(at, kept.rank, kept.size);
    return gatherMasked(tensor, shape, await truePositions(kept), at);
  },
);
