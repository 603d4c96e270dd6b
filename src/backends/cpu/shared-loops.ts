// `tf.kernel_impls`: host loops for kernels written outside Tenon.
import type {TypedArray} from '../../core/dtypes.js';
import {tensorOf} from '../../core/tensor.js';
import type {Tensor2D} from '../../core/types.js';
import {computeStrides, indexToLoc} from '../../compat/util/shapes.js';
import {suppress} from './loops/suppression.js';

interface NonMaxSuppressionResult {
  selectedIndices: number[];
  selectedScores?: number[];
  validOutputs?: number;
}

/** The boxes that soft non-maximum suppression keeps, and their lowered scores. */
export function nonMaxSuppressionV5Impl(
  boxes: TypedArray,
  scores: TypedArray,
  maxOutputSize: number,
  iouThreshold: number,
  scoreThreshold: number,
  softNmsSigma: number,
): NonMaxSuppressionResult {
  const kept = suppress(boxes, scores, {maxOutputSize, iouThreshold, scoreThreshold, softNmsSigma});
  return {selectedIndices: kept.map(({index}) => index), selectedScores: kept.map(({score}) => score)};
}

/** The boxes that non-maximum suppression keeps. */
export function nonMaxSuppressionV3Impl(
  boxes: TypedArray,
  scores: TypedArray,
  maxOutputSize: number,
  iouThreshold: number,
  scoreThreshold: number,
): NonMaxSuppressionResult {
  return {
    selectedIndices: nonMaxSuppressionV5Impl(boxes, scores, maxOutputSize, iouThreshold, scoreThreshold, 0)
      .selectedIndices,
  };
}

/** The boxes that non-maximum suppression keeps, padded with zeros if asked, and their number. */
export function nonMaxSuppressionV4Impl(
  boxes: TypedArray,
  scores: TypedArray,
  maxOutputSize: number,
  iouThreshold: number,
  scoreThreshold: number,
  padToMaxOutputSize: boolean,
): NonMaxSuppressionResult {
  const kept = nonMaxSuppressionV3Impl(
    boxes,
    scores,
    maxOutputSize,
    iouThreshold,
    scoreThreshold,
  ).selectedIndices;
  const length = padToMaxOutputSize ? maxOutputSize : kept.length;
  return {selectedIndices: Array.from({length}, (_, at) => kept[at] ?? 0), validOutputs: kept.length};
}

/** The coordinates of the true elements, one in each row. */
export function whereImpl(condShape: number[], condVals: TypedArray): Tensor2D {
  const strides = computeStrides(condShape);
  const rows = [...condVals.keys()]
    .filter((at) => condVals[at])
    .map((at) => indexToLoc(at, condShape.length, strides));
  return tensorOf(Int32Array.from(rows.flat()), [rows.length, condShape.length], 'int32');
}
