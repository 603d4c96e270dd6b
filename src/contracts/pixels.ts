import {kernel, multiKernel, type NoAttributes} from '../core/contract.js';
import {fail} from '../core/errors.js';
import {showShape} from '../core/shapes.js';
import type {Spec, TensorInfo} from '../core/types.js';

/** An image as four bytes for each pixel: red, green, blue and alpha. */
export interface PixelData {
  width: number;
  height: number;
  data: Uint8Array | Uint8ClampedArray;
}

export type PixelSource =
  | PixelData
  | ImageData
  | HTMLImageElement
  | HTMLCanvasElement
  | HTMLVideoElement
  | ImageBitmap
  | OffscreenCanvas
  | VideoFrame;

export interface DrawOptions {
  imageOptions?: {alpha?: number};
  contextOptions?: {contextType?: string; contextAttributes?: WebGLContextAttributes};
}

/** The height and width of a source: for a video those of its frames, and for an image those at which it is shown. */
export function sizeOfSource(pixels: PixelSource): [number, number] {
  if (typeof pixels !== 'object' || pixels === null)
    fail(`the pixels must be an image, a canvas, a video or {data, width, height}, but got ${pixels}.`);
  if ('videoWidth' in pixels) {
    // A video that loops is not ready while it seeks to its start, but still has its last frame.
    if (pixels.readyState < 2 && !pixels.seeking)
      fail("the video has no frame yet: wait for its 'loadeddata' event.");
    return [pixels.videoHeight, pixels.videoWidth];
  }
  if ('displayWidth' in pixels) return [pixels.displayHeight, pixels.displayWidth];
  const {height, width} = pixels;
  if (!(height > 0 && width > 0))
    fail(`the pixels must be an image that has loaded, but measure ${width} by ${height}.`);
  if ('data' in pixels && pixels.data?.length !== 4 * height * width) {
    fail(
      `an image of ${width} by ${height} needs ${4 * height * width} bytes of RGBA, but has ${pixels.data?.length}.`,
    );
  }
  return [height, width];
}

/** The source is an attribute, since a kernel's inputs are tensors. */
export const FromPixels = kernel<NoAttributes, {pixels: PixelSource; numChannels: number}>(
  'FromPixels',
  (_, {pixels, numChannels}) => {
    if (![1, 2, 3, 4].includes(numChannels))
      fail(`the number of channels must be 1 to 4, but is ${numChannels}.`);
    return {shape: [...sizeOfSource(pixels), numChannels], dtype: 'int32'};
  },
  {impure: true},
);

/** Refuses a tensor that is not a grey, RGB or RGBA image. */
export function checkImage({shape, dtype}: Spec): void {
  if (shape.length !== 2 && !(shape.length === 3 && [1, 3, 4].includes(shape[2]))) {
    fail(`an image has a height, a width and 1, 3 or 4 channels, but the shape is ${showShape(shape)}.`);
  }
  if (dtype !== 'float32' && dtype !== 'int32') fail(`an image must be float32 or int32, but is ${dtype}.`);
}

export const Draw = multiKernel<{image: TensorInfo}, {canvas: HTMLCanvasElement; options?: DrawOptions}>(
  'Draw',
  ({image}, {options}) => {
    checkImage(image);
    const alpha = options?.imageOptions?.alpha ?? 1;
    return alpha >= 0 && alpha <= 1 ? [] : fail(`alpha must be from 0 to 1, but is ${alpha}.`);
  },
  {impure: true},
);
