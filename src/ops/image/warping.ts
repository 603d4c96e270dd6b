import {toTensor} from '../../core/conversion.js';
import {op} from '../../core/operation.js';
import {run} from '../../core/tensor.js';
import type {Tensor1D, Tensor2D, Tensor4D, TensorLike} from '../../core/types.js';
import * as contracts from '../../contracts/resampling.js';
import {toFloats} from '../arguments/floats.js';

/** Cuts boxes `[y1, x1, y2, x2]`, in fractions of the image, from the images `boxInd`, and resizes them to `cropSize`. */
export const cropAndResize = op(
  'cropAndResize',
  (
    image: Tensor4D | TensorLike,
    boxes: Tensor2D | TensorLike,
    boxInd: Tensor1D | TensorLike,
    cropSize: [number, number],
    method: contracts.Interpolation = 'bilinear',
    extrapolationValue = 0,
  ): Tensor4D => {
    const inputs = {
      image: toFloats(image, 'image'),
      boxes: toTensor(boxes, 'boxes', 'float32'),
      boxInd: toTensor(boxInd, 'boxInd', 'int32'),
    };
    return run(contracts.CropAndResize, inputs, {cropSize, method, extrapolationValue});
  },
);

/**
 * Applies one projective transform to all images, or one to each. With `[a0, a1, a2, b0, b1, b2, c0, c1]`, the output
 * at (x, y) reads the input at ((a0 x + a1 y + a2) / k, (b0 x + b1 y + b2) / k), where k = c0 x + c1 y + 1.
 */
export const transform = op(
  'transform',
  (
    image: Tensor4D | TensorLike,
    transforms: Tensor2D | TensorLike,
    interpolation: contracts.Interpolation = 'nearest',
    fillMode: contracts.FillMode = 'constant',
    fillValue = 0,
    outputShape?: [number, number],
  ): Tensor4D => {
    const inputs = {
      image: toTensor(image, 'image', 'float32'),
      transforms: toTensor(transforms, 'transforms', 'float32'),
    };
    return run(contracts.Transform, inputs, {interpolation, fillMode, fillValue, outputShape});
  },
);

/** Rotates a batch of images counterclockwise about `center`, given as fractions of the width and the height. */
export const rotateWithOffset = op(
  'rotateWithOffset',
  (
    image: Tensor4D | TensorLike,
    radians: number,
    fillValue: number | [number, number, number] = 0,
    center: number | [number, number] = 0.5,
  ): Tensor4D =>
    run(
      contracts.RotateWithOffset,
      {image: toTensor(image, 'image', 'float32')},
      {radians, fillValue, center},
    ),
);

/** Mirrors a batch of images. */
export const flipLeftRight = op('flipLeftRight', (image: Tensor4D | TensorLike): Tensor4D =>
  run(contracts.FlipLeftRight, {image: toTensor(image, 'image')}, {}),
);
