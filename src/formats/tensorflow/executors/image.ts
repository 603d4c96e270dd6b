import type {Tensor1D, Tensor2D, Tensor4D} from '../../../core/types.js';
import {cropAndResize, transform} from '../../../ops/image/warping.js';
import {number, numbers} from '../../../graph/values.js';
import {type Executor, reading} from '../executor.js';

type Size = [number, number];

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
      fillValue ? number(fillValue) : 0,
      numbers(size) as Size,
    ),
);

export const ImageProjectiveTransformV2: Executor = ImageProjectiveTransformV3;
