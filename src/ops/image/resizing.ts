import {ResizeBilinear, ResizeNearestNeighbor} from '../../contracts/resampling.js';
import {toTensor} from '../../core/conversion.js';
import {op} from '../../core/operation.js';
import {run} from '../../core/tensor.js';
import type {Tensor3D, Tensor4D, TensorLike} from '../../core/types.js';
import {toFloats} from '../arguments/floats.js';
import {asBatch} from '../arguments/windows.js';

/**
 * Resizes an image or a batch of them to `[height, width]` by bilinear interpolation. The result is float32.
 * @example
 * tf.image.resizeBilinear(tf.zeros([48, 64, 3]), [24, 24]).shape; // [24, 24, 3]
 */
export const resizeBilinear = op(
  'resizeBilinear',
  <T extends Tensor3D | Tensor4D>(
    images: T | TensorLike,
    size: [number, number],
    alignCorners = false,
    halfPixelCenters = false,
  ): T =>
    asBatch(toFloats(images, 'images'), 4, (batch) =>
      run(ResizeBilinear, {images: batch}, {size, alignCorners, halfPixelCenters}),
    ),
);

/** Resizes an image or a batch of them to `[height, width]` by copying the nearest pixels. */
export const resizeNearestNeighbor = op(
  'resizeNearestNeighbor',
  <T extends Tensor3D | Tensor4D>(
    images: T | TensorLike,
    size: [number, number],
    alignCorners = false,
    halfPixelCenters = false,
  ): T =>
    asBatch(toTensor(images, 'images'), 4, (batch) =>
      run(ResizeNearestNeighbor, {images: batch}, {size, alignCorners, halfPixelCenters}),
    ),
);
