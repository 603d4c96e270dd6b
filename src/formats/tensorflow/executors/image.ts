import type {Tensor} from '../../../core/tensor.js';
import type {Tensor1D, Tensor2D, Tensor4D} from '../../../core/types.js';
import {scalar} from '../../../ops/creation.js';
import {resizeBilinear, resizeNearestNeighbor} from '../../../ops/image/resizing.js';
import {
  nonMaxSuppression,
  nonMaxSuppressionPadded,
  nonMaxSuppressionWithScore,
} from '../../../ops/image/suppression.js';
import {cropAndResize, transform} from '../../../ops/image/warping.js';
import {pad} from '../../../ops/padding.js';
import {eager, everyInput, type Executor, reading} from '../executor.js';
import {number, numbers} from '../../../graph/values.js';

type Size = [number, number];

export const ResizeBilinear = reading([1], ([images, size], {align_corners, half_pixel_centers}) =>
  resizeBilinear(images as Tensor4D, numbers(size) as Size, align_corners, half_pixel_centers),
);

export const ResizeNearestNeighbor = reading([1], ([images, size], {align_corners, half_pixel_centers}) =>
  resizeNearestNeighbor(images as Tensor4D, numbers(size) as Size, align_corners, half_pixel_centers),
);

export const CropAndResize = reading(
  [3],
  ([images, boxes, indices, size], {method = 'bilinear', extrapolation_value}) =>
    cropAndResize(
      images as Tensor4D,
      boxes as Tensor2D,
      indices as Tensor1D,
      numbers(size) as Size,
      method.toLowerCase() as 'bilinear',
      extrapolation_value,
    ),
);

export const ImageProjectiveTransformV3 = reading(
  [2, 3],
  ([images, transforms, size, fillValue], {interpolation, fill_mode = 'constant'}) =>
    transform(
      images as Tensor4D,
      transforms as Tensor2D,
      interpolation.toLowerCase() as 'nearest',
      fill_mode.toLowerCase() as 'constant',
      number(fillValue),
      numbers(size) as Size,
    ),
);

/** The arguments that all versions of non-maximum suppression share. */
function suppression([boxes, scores, limit, overlap, lowest]: Tensor[]): [
  Tensor2D,
  Tensor1D,
  number,
  number,
  number,
] {
  return [
    boxes as Tensor2D,
    scores as Tensor1D,
    number(limit),
    number(overlap),
    lowest ? number(lowest) : -Infinity,
  ];
}

export const NonMaxSuppressionV2 = eager(everyInput, (inputs) => nonMaxSuppression(...suppression(inputs)));
export const NonMaxSuppressionV3: Executor = NonMaxSuppressionV2;

export const NonMaxSuppressionV4 = eager(everyInput, (inputs, {pad_to_max_output_size = false}) => {
  const {selectedIndices, validOutputs} = nonMaxSuppressionPadded(
    ...suppression(inputs),
    pad_to_max_output_size,
  );
  return [selectedIndices, validOutputs];
});

export const NonMaxSuppressionV5 = eager(everyInput, (inputs, {pad_to_max_output_size}) => {
  const {selectedIndices, selectedScores} = nonMaxSuppressionWithScore(
    ...suppression(inputs),
    number(inputs[5]),
  );
  const count = selectedIndices.size;
  const padded = (x: Tensor): Tensor =>
    pad_to_max_output_size ? pad(x, [[0, number(inputs[2]) - count]]) : x;
  return [padded(selectedIndices), padded(selectedScores), scalar(count, 'int32')];
});
