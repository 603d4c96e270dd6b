// Images are `[batch, height, width, channels]`. All but FlipLeftRight and ResizeNearestNeighbor take float32 alone.
import {type Contract, kernel, like} from '../core/contract.js';
import {fail} from '../core/errors.js';
import {moves} from '../core/moves.js';
import {showShape} from '../core/shapes.js';
import type {Spec, TensorInfo} from '../core/types.js';
import {requireDataType, requireRank, requireShape} from './checks.js';
import type {ResizeOptions} from './geometry/resampling.js';

export type ResizeAttrs = ResizeOptions & {size: number[]};
export type Resize = Contract<{images: TensorInfo}, ResizeAttrs>;
export type ResizeGrad = Contract<{images: TensorInfo; dy: TensorInfo}, ResizeOptions>;
export type Interpolation = 'bilinear' | 'nearest';
export type FillMode = 'constant' | 'reflect' | 'wrap' | 'nearest';
export type CropAttrs = {cropSize: number[]; method: Interpolation; extrapolationValue: number};
export type TransformAttrs = {
  interpolation: Interpolation;
  fillMode: FillMode;
  fillValue: number;
  outputShape?: number[];
};
export type RotateAttrs = {
  radians: number;
  fillValue: number | [number, number, number];
  center: number | [number, number];
};

function checkChoice(value: string, choices: string[], name: string): void {
  if (!choices.includes(value)) fail(`the ${name} must be one of ${choices.join(', ')}, but got '${value}'.`);
}

/** Images like these, of another height and width. */
function resized(images: Spec, size: number[], batch = images.shape[0]): Spec {
  requireRank(images, 4, 'image');
  if (size?.length !== 2 || !size.every((length) => Number.isInteger(length) && length >= 0)) {
    fail(`the new size must be two whole numbers, but got ${JSON.stringify(size)}.`);
  }
  if (images.shape[1] * images.shape[2] === 0 && size[0] * size[1] > 0) {
    fail(`images of shape ${showShape(images.shape)} have no pixels to sample.`);
  }
  return {shape: [batch, size[0], size[1], images.shape[3]], dtype: images.dtype};
}

function checkResize(images: Spec, {size, alignCorners, halfPixelCenters}: ResizeAttrs): Spec {
  if (alignCorners && halfPixelCenters) fail('alignCorners and halfPixelCenters cannot both be true.');
  return resized(images, size);
}

function resizeGrad(name: string): ResizeGrad {
  return kernel(name, ({images, dy}, attrs): Spec => {
    requireDataType('float32', {dy});
    requireShape(dy, checkResize(images, {...attrs, size: dy.shape.slice(1, 3)}).shape, 'dy');
    return like(images, 'float32');
  });
}

export const ResizeBilinear: Resize = kernel(
  'ResizeBilinear',
  ({images}, attrs) => {
    requireDataType('float32', {images});
    return checkResize(images, attrs);
  },
  {role: 'resize'},
);

export const ResizeNearestNeighbor: Resize = kernel(
  'ResizeNearestNeighbor',
  ({images}, attrs) => checkResize(images, attrs),
  {...moves, role: 'resize'},
);

export const ResizeBilinearGrad = resizeGrad('ResizeBilinearGrad');
export const ResizeNearestNeighborGrad = resizeGrad('ResizeNearestNeighborGrad');

/** Refuses the index of an image that is not in the batch. */
export function refuseBoxIndex(index: number, batch: number): never {
  return fail(`the box index ${index} is not one of a batch of ${batch} images.`);
}

export const CropAndResize = kernel<{image: TensorInfo; boxes: TensorInfo; boxInd: TensorInfo}, CropAttrs>(
  'CropAndResize',
  ({image, boxes, boxInd}, {cropSize, method}) => {
    requireDataType('float32', {image, boxes});
    requireDataType('int32', {boxInd});
    requireShape(boxes, [boxes.shape[0], 4], 'boxes');
    requireShape(boxInd, [boxes.shape[0]], 'boxInd');
    checkChoice(method, ['bilinear', 'nearest'], 'method');
    const out = resized(image, cropSize, boxes.shape[0]);
    return cropSize.includes(0)
      ? fail(`the crop size must be at least [1,1], but is ${showShape(cropSize)}.`)
      : out;
  },
);

export const Transform = kernel<{image: TensorInfo; transforms: TensorInfo}, TransformAttrs>(
  'Transform',
  ({image, transforms}, {interpolation, fillMode, outputShape}) => {
    requireDataType('float32', {image, transforms});
    const out = resized(image, outputShape ?? image.shape.slice(1, 3));
    requireShape(transforms, [transforms.shape[0] === 1 ? 1 : image.shape[0], 8], 'transforms');
    checkChoice(interpolation, ['bilinear', 'nearest'], 'interpolation');
    checkChoice(fillMode, ['constant', 'reflect', 'wrap', 'nearest'], 'fill mode');
    return out;
  },
);

export const RotateWithOffset = kernel<{image: TensorInfo}, RotateAttrs>('RotateWithOffset', ({image}) => {
  requireDataType('float32', {image});
  requireRank(image, 4, 'image');
  return like(image);
});

export const FlipLeftRight = kernel<{image: TensorInfo}>(
  'FlipLeftRight',
  ({image}) => {
    requireRank(image, 4, 'image');
    return like(image);
  },
  moves,
);
