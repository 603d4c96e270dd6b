import * as contracts from '../contracts/movement.js';
import {toTensor} from '../core/conversion.js';
import {op} from '../core/operation.js';
import {parseAxes, sameShape} from '../core/shapes.js';
import {run, type Tensor} from '../core/tensor.js';
import type {Rank, ShapeMap, Tensor1D, Tensor2D, Tensor3D, Tensor4D, TensorLike} from '../core/types.js';
import {ofRank} from './arguments/of-rank.js';

/**
 * Puts the axes in the order `perm`, by default the reverse of their present one, and may conjugate.
 * @example
 * tf.transpose(tf.zeros([1, 8, 6, 3]), [0, 3, 1, 2]).shape; // [1, 3, 8, 6]
 */
export const transpose = op(
  'transpose',
  <T extends Tensor>(x: T | TensorLike, perm?: number[], conjugate?: boolean): T => {
    const input = toTensor(x, 'x');
    const axes = parseAxes(perm, input.rank);
    if (!perm) axes.reverse();
    return run(contracts.Transpose, {x: input}, conjugate ? {perm: axes, conjugate} : {perm: axes});
  },
);

/** Reverses the order of the elements along some axes, by default all. */
export const reverse = op('reverse', <T extends Tensor>(x: T | TensorLike, axis?: number | number[]): T => {
  const input = toTensor(x, 'x');
  return run(contracts.Reverse, {x: input}, {dims: parseAxes(axis, input.rank)});
});

/** `reverse` for rank 1. */
export const reverse1d = ofRank('reverse1d', 1, reverse<Tensor1D>);

/** `reverse` for rank 2. */
export const reverse2d = ofRank('reverse2d', 2, reverse<Tensor2D>);

/** `reverse` for rank 3. */
export const reverse3d = ofRank('reverse3d', 3, reverse<Tensor3D>);

/** `reverse` for rank 4. */
export const reverse4d = ofRank('reverse4d', 4, reverse<Tensor4D>);

/** Repeats a tensor `reps[i]` times along each axis `i`. */
export const tile = op('tile', <T extends Tensor>(x: T | TensorLike, reps: number[]): T =>
  run(contracts.Tile, {x: toTensor(x, 'x')}, {reps}),
);

/** Repeats a tensor along its missing axes and those of length 1, until it has that shape. */
export const broadcastTo = op(
  'broadcastTo',
  <R extends Rank>(x: Tensor | TensorLike, shape: ShapeMap[R]): Tensor<R> => {
    const input = toTensor(x, 'x');
    return Array.isArray(shape) && sameShape(input.shape, shape)
      ? (input as Tensor<R>)
      : run(contracts.BroadcastTo, {x: input}, {shape});
  },
);

/** The shape that two shapes, given as int32 vectors, broadcast to. */
export const broadcastArgs = op(
  'broadcastArgs',
  <R extends Rank>(s0: Tensor | TensorLike, s1: Tensor | TensorLike): Tensor<R> =>
    run(contracts.BroadcastArgs, {s0: toTensor(s0, 's0', 'int32'), s1: toTensor(s1, 's1', 'int32')}, {}),
);

/** Spreads the channels of each pixel over a square of `blockSize` by `blockSize` pixels. */
export const depthToSpace = op(
  'depthToSpace',
  (x: Tensor4D | TensorLike, blockSize: number, dataFormat: 'NHWC' | 'NCHW' = 'NHWC'): Tensor4D =>
    run(contracts.DepthToSpace, {x: toTensor(x, 'x')}, {blockSize, dataFormat}),
);

/** Pads the axes after the batch with zeros, cuts them into blocks, and makes each place in a block a batch. */
export const spaceToBatchND = op(
  'spaceToBatchND',
  <T extends Tensor>(x: T | TensorLike, blockShape: number[], paddings: number[][]): T =>
    run(contracts.SpaceToBatchND, {x: toTensor(x, 'x')}, {blockShape, paddings}),
);

/** The inverse of `spaceToBatchND`. */
export const batchToSpaceND = op(
  'batchToSpaceND',
  <T extends Tensor>(x: T | TensorLike, blockShape: number[], crops: number[][]): T =>
    run(contracts.BatchToSpaceND, {x: toTensor(x, 'x')}, {blockShape, crops}),
);
