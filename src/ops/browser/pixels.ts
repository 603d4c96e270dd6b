import {toTensor} from '../../core/conversion.js';
import type {TypedArray} from '../../core/dtypes.js';
import type {HostTensor} from '../../core/kernel-forms.js';
import {op} from '../../core/operation.js';
import {isAnyTensor, run, type Tensor} from '../../core/tensor.js';
import type {Tensor2D, Tensor3D, TensorLike} from '../../core/types.js';
import {checkImage, Draw, type DrawOptions, FromPixels, type PixelSource} from '../../contracts/pixels.js';
import {paint, toRgba} from './canvas.js';

type Image = Tensor2D | Tensor3D | TensorLike;

/** An image, a canvas or a video's present frame as int32 `[height, width, numChannels]`, from the start of RGBA. */
export const fromPixels = op('fromPixels', (pixels: PixelSource, numChannels: number = 3): Tensor3D =>
  run(FromPixels, {}, {pixels, numChannels}),
);

/** Like `fromPixels`, but first waits for an image to be decoded. */
export async function fromPixelsAsync(pixels: PixelSource, numChannels = 3): Promise<Tensor3D> {
  await (pixels as Partial<HTMLImageElement> | null)?.decode?.();
  return fromPixels(pixels, numChannels);
}

/** Plain numbers are read as bytes. */
function toImage(image: Image, name: string): Tensor {
  return toTensor<Tensor>(image, name, isAnyTensor(image) ? undefined : 'int32');
}

const checkedImage = op('toPixels', (img: Image): Tensor => {
  const image = toImage(img, 'img');
  checkImage(image);
  return image;
});

const checkedBytes = op('toPixels', (image: HostTensor) => toRgba(image));

/** An image of floats from 0 to 1, or of integers from 0 to 255, as RGBA bytes, which are also put on a canvas if given. */
export async function toPixels(img: Image, canvas?: HTMLCanvasElement): Promise<Uint8ClampedArray> {
  const image = checkedImage(img);
  const values: TypedArray = await image.data().finally(() => image.dispose());
  const bytes = checkedBytes({shape: image.shape, dtype: image.dtype, values});
  if (canvas) paint(canvas, bytes, image.shape);
  return bytes;
}

/** Draws an image of floats from 0 to 1, or of integers from 0 to 255, on a canvas, which takes its size. */
export const draw = op('draw', (image: Image, canvas: HTMLCanvasElement, options?: DrawOptions): void => {
  run(Draw, {image: toImage(image, 'image')}, {canvas, options});
});
