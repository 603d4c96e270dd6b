import {resolveSlice} from '../contracts/geometry/slices.js';
import {Slice, SplitV, StridedSlice, Unpack} from '../contracts/slicing.js';
import {toTensor} from '../core/conversion.js';
import {op} from '../core/operation.js';
import {run, type Tensor} from '../core/tensor.js';
import type {Rank, Tensor1D, Tensor2D, Tensor3D, Tensor4D, TensorLike} from '../core/types.js';
import {ofRank} from './arguments/of-rank.js';

/**
 * The box of `size` elements that starts at `begin`. Missing starts are 0; missing sizes and -1 reach the end.
 * @example
 * tf.slice([[1, 2, 3], [4, 5, 6]], [0, 1], [1, -1]).arraySync(); // [[2, 3]]
 */
export const slice = op(
  'slice',
  <R extends Rank, T extends Tensor<R>>(
    x: T | TensorLike,
    begin: number | number[],
    size?: number | number[],
  ): T => {
    const input = toTensor(x, 'x');
    return run(Slice, {x: input}, resolveSlice(input.shape, {begin, size}));
  },
);

/** `slice` for rank 1. */
export const slice1d = ofRank('slice1d', 1, slice<Rank.R1, Tensor1D>);

/** `slice` for rank 2. */
export const slice2d = ofRank('slice2d', 2, slice<Rank.R2, Tensor2D>);

/** `slice` for rank 3. */
export const slice3d = ofRank('slice3d', 3, slice<Rank.R3, Tensor3D>);

/** `slice` for rank 4. */
export const slice4d = ofRank('slice4d', 4, slice<Rank.R4, Tensor4D>);

/**
 * Python's `x[begin:end:stride, …]`. Bit `i` of a mask makes entry `i` open at its start, open at its end, an
 * ellipsis, a new axis of length 1, or a single index that drops its axis.
 */
export const stridedSlice = op(
  'stridedSlice',
  (
    x: Tensor | TensorLike,
    begin: number[],
    end: number[],
    strides?: number[],
    beginMask: number = 0,
    endMask: number = 0,
    ellipsisMask: number = 0,
    newAxisMask: number = 0,
    shrinkAxisMask: number = 0,
  ): Tensor =>
    run(
      StridedSlice,
      {x: toTensor(x, 'x')},
      {begin, end, strides, beginMask, endMask, ellipsisMask, newAxisMask, shrinkAxisMask},
    ),
);

/**
 * Cuts a tensor along an axis into that many equal parts, or parts of those lengths, of which one may be -1.
 * @example
 * tf.split([1, 2, 3], [1, 2]).map((part) => part.arraySync()); // [[1], [2, 3]]
 */
export const split = op(
  'split',
  <T extends Tensor>(x: Tensor | TensorLike, numOrSizeSplits: number[] | number, axis?: number): T[] =>
    run(SplitV, {x: toTensor(x, 'x')}, {numOrSizeSplits, axis: axis ?? 0}),
);

/** One tensor for each index along an axis, without that axis. */
export const unstack = op('unstack', (x: Tensor | TensorLike, axis?: number): Tensor[] =>
  run(Unpack, {value: toTensor(x, 'x')}, {axis: axis ?? 0}),
);
