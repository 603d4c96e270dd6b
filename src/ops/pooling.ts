import type {Padding, Pair, RoundingMode, Triple} from '../contracts/geometry/window.js';
import {AvgPool, AvgPool3D, MaxPool, MaxPool3D, MaxPoolWithArgmax} from '../contracts/pooling.js';
import {toTensor} from '../core/conversion.js';
import {op} from '../core/operation.js';
import {run} from '../core/tensor.js';
import type {NamedTensorMap, Tensor3D, Tensor4D, Tensor5D, TensorLike} from '../core/types.js';
import {asBatch} from './arguments/windows.js';
import {generalPool} from './decompositions/general-pool.js';

/**
 * The largest value in each window of an image or a batch of them.
 * @example
 * tf.maxPool(tf.ones([1, 8, 8, 3]), 2, 2, 'valid').shape; // [1, 4, 4, 3]
 */
export const maxPool = op(
  'maxPool',
  <T extends Tensor3D | Tensor4D>(
    x: T | TensorLike,
    filterSize: Pair | number,
    strides: Pair | number,
    pad: Padding,
    dimRoundingMode?: RoundingMode,
  ): T =>
    asBatch(toTensor(x, 'x'), 4, (batch) =>
      run(MaxPool, {x: batch}, {filterSize, strides, pad, dimRoundingMode}),
    ),
);

/** The mean of each window of an image or a batch of them. Padding does not count. */
export const avgPool = op(
  'avgPool',
  <T extends Tensor3D | Tensor4D>(
    x: T | TensorLike,
    filterSize: Pair | number,
    strides: Pair | number,
    pad: Padding,
    dimRoundingMode?: RoundingMode,
  ): T =>
    asBatch(toTensor(x, 'x', 'float32'), 4, (batch) =>
      run(AvgPool, {x: batch}, {filterSize, strides, pad, dimRoundingMode}),
    ),
);

/** The largest value in each window of a volume or a batch of them. */
export const maxPool3d = op(
  'maxPool3d',
  <T extends Tensor4D | Tensor5D>(
    x: T | TensorLike,
    filterSize: Triple | number = [1, 1, 1],
    strides: Triple | number,
    pad: 'valid' | 'same' | number,
    dimRoundingMode?: RoundingMode,
    dataFormat: 'NDHWC' | 'NCDHW' = 'NDHWC',
  ): T =>
    asBatch(toTensor(x, 'x'), 5, (batch) =>
      run(MaxPool3D, {x: batch}, {filterSize, strides, pad, dimRoundingMode, dataFormat}),
    ),
);

/** The mean of each window of a volume or a batch of them. Padding does not count. */
export const avgPool3d = op(
  'avgPool3d',
  <T extends Tensor4D | Tensor5D>(
    x: T | TensorLike,
    filterSize: Triple | number,
    strides: Triple | number,
    pad: 'valid' | 'same' | number,
    dimRoundingMode?: RoundingMode,
    dataFormat: 'NDHWC' | 'NCDHW' = 'NDHWC',
  ): T =>
    asBatch(toTensor(x, 'x', 'float32'), 5, (batch) =>
      run(AvgPool3D, {x: batch}, {filterSize, strides, pad, dimRoundingMode, dataFormat}),
    ),
);

/** `maxPool` as `result`, with the flat index of each maximum in its image, or in the whole batch, as `indexes`. */
export const maxPoolWithArgmax = op(
  'maxPoolWithArgmax',
  <T extends Tensor4D>(
    x: T | TensorLike,
    filterSize: Pair | number,
    strides: Pair | number,
    pad: 'valid' | 'same' | number,
    includeBatchInIndex = false,
  ): NamedTensorMap => {
    const [result, indexes] = run(
      MaxPoolWithArgmax,
      {x: toTensor(x, 'x')},
      {filterSize, strides, pad, includeBatchInIndex},
    );
    return {result, indexes};
  },
);

/** A max or average pool that may be dilated. The padding of a dilated one counts as zeros. */
export const pool = op(
  'pool',
  <T extends Tensor3D | Tensor4D>(
    input: T | TensorLike,
    windowShape: Pair | number,
    poolingType: 'avg' | 'max',
    pad: Padding,
    dilations?: Pair | number,
    strides?: Pair | number,
    dimRoundingMode?: RoundingMode,
  ): T => {
    const attrs = {windowShape, poolingType, pad, dilations, strides: strides ?? 1, dimRoundingMode};
    return asBatch(toTensor(input, 'input'), 4, (batch) => generalPool({input: batch}, attrs));
  },
);
