import {checkCount, requireDataType} from '../contracts/checks.js';
import {Bincount, DenseBincount, SearchSorted, TopK, Unique} from '../contracts/searching.js';
import {toTensor} from '../core/conversion.js';
import {encodeText} from '../core/dtypes.js';
import {fail} from '../core/errors.js';
import {op} from '../core/operation.js';
import {sameShape, showShape} from '../core/shapes.js';
import {run, type Tensor, tensorOf} from '../core/tensor.js';
import type {Tensor1D, Tensor2D, TensorLike} from '../core/types.js';
import {toComparable} from './arguments/whole-numbers.js';

/**
 * The `k` greatest elements along the last axis, greatest first, and their indices.
 * @example
 * tf.topk([5, 9, 7], 2).indices.arraySync(); // [1, 2]
 */
export const topk = op(
  'topk',
  <T extends Tensor>(x: T | TensorLike, k: number = 1, sorted: boolean = true): {values: T; indices: T} => {
    const [values, indices] = run(TopK, {x: toTensor(x, 'x')}, {k, sorted}) as T[];
    return {values, indices};
  },
);

/** Whether each target class is among the `k` greatest predictions of its row. Of equal ones, the first counts. */
export const inTopKAsync = op(
  'inTopKAsync',
  async <T extends Tensor, U extends Tensor>(
    predictions: T | TensorLike,
    targets: U | TensorLike,
    k: number = 1,
  ): Promise<U> => {
    const scores = toTensor(predictions, 'predictions');
    const classes = toTensor(targets, 'targets');
    if (scores.rank < 2 || !sameShape(scores.shape.slice(0, -1), classes.shape)) {
      fail(
        `the predictions ${showShape(scores.shape)} must have one row for each of the targets ${showShape(classes.shape)}.`,
      );
    }
    const [best, wanted] = await Promise.all([
      topk(scores, checkCount(k, 'k', 1)).indices.data(),
      classes.data(),
    ]);
    const hits = Uint8Array.from(wanted, (target, row) =>
      Number(best.subarray(row * k, (row + 1) * k).includes(target)),
    );
    return tensorOf<U>(hits, classes.shape, 'bool');
  },
);

/** The distinct slices along an axis, in the order that they first appear, and where each slice is among them. */
export const unique = op(
  'unique',
  <T extends Tensor>(x: T | TensorLike, axis?: number): {values: T; indices: Tensor1D} => {
    const [values, indices] = run(Unique, {x: toTensor(x, 'x')}, {axis: axis ?? 0});
    return {values: values as T, indices: indices as Tensor1D};
  },
);

/** Where each value would go in its row of a sorted sequence: before its equals, or on the right side after them. */
export const searchSorted = op(
  'searchSorted',
  (
    sortedSequence: Tensor | TensorLike,
    values: Tensor | TensorLike,
    side: 'left' | 'right' = 'left',
  ): Tensor =>
    run(
      SearchSorted,
      {
        sortedSequence: toComparable(sortedSequence, 'sortedSequence', values),
        values: toComparable(values, 'values', sortedSequence),
      },
      {side},
    ),
);

/** `searchSorted` on the left side. */
export const lowerBound = op(
  'lowerBound',
  (sortedSequence: Tensor | TensorLike, values: Tensor | TensorLike): Tensor =>
    searchSorted(sortedSequence, values, 'left'),
);

/** `searchSorted` on the right side. */
export const upperBound = op(
  'upperBound',
  (sortedSequence: Tensor | TensorLike, values: Tensor | TensorLike): Tensor =>
    searchSorted(sortedSequence, values, 'right'),
);

/** For each whole number below `size`, the sum of its weights in `x`, or with empty weights its count. */
export const bincount = op(
  'bincount',
  <T extends Tensor1D>(x: T | TensorLike, weights: T | TensorLike, size: number): T =>
    run(Bincount, {x: toTensor(x, 'x', 'int32'), weights: toTensor(weights, 'weights')}, {size}),
);

/** `bincount` of each row. With `binaryOutput`, a bin is 1 if its number occurs at all. */
export const denseBincount = op(
  'denseBincount',
  <T extends Tensor1D | Tensor2D>(
    x: T | TensorLike,
    weights: T | TensorLike,
    size: number,
    binaryOutput: boolean = false,
  ): T =>
    run(
      DenseBincount,
      {x: toTensor(x, 'x', 'int32'), weights: toTensor(weights, 'weights')},
      {size, binaryOutput},
    ),
);

/** The elements of the vector `x` that are not in `y`, and their indices. */
export const setdiff1dAsync = op(
  'setdiff1dAsync',
  async (x: Tensor | TensorLike, y: Tensor | TensorLike): Promise<[Tensor, Tensor]> => {
    const [from, without] = [toTensor(x, 'x'), toTensor(y, 'y')];
    requireDataType(['float32', 'int32', 'bool', 'string'], {x: from});
    requireDataType(from.dtype, {y: without});
    if (from.rank !== 1 || without.rank !== 1) {
      fail(
        `both inputs must have rank 1, but their shapes are ${showShape(from.shape)} and ${showShape(without.shape)}.`,
      );
    }
    const [values, others] = await Promise.all([from.data(), without.data()]);
    const excluded = new Set(others);
    const indices = Int32Array.from(values.keys()).filter((index) => !excluded.has(values[index]));
    const kept = values.filter((value) => !excluded.has(value));
    return [
      tensorOf(Array.isArray(kept) ? kept.map(encodeText) : kept, [kept.length], from.dtype),
      tensorOf(indices, [kept.length], 'int32'),
    ];
  },
);
