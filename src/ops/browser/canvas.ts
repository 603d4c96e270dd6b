// Pixels to and from 2-D canvases.
import {fail} from '../../core/errors.js';
import type {HostTensor} from '../../core/kernel-forms.js';
import {type PixelSource, sizeOfSource} from '../../contracts/pixels.js';

export type Canvas = HTMLCanvasElement | OffscreenCanvas;
type Context = CanvasRenderingContext2D | OffscreenCanvasRenderingContext2D;

/** One on the host, and one that may lie on the GPU. */
const scratchContexts = new Map<boolean, Context>();

function createContext(willReadFrequently: boolean): Context {
  const canvas =
    globalThis.document?.createElement('canvas') ?? (globalThis.OffscreenCanvas && new OffscreenCanvas(1, 1));
  const context = canvas?.getContext('2d', {willReadFrequently}) as Context | null | undefined;
  return context ?? fail('there is no canvas here on which to draw the image: give {data, width, height}.');
}

/** Draws a source on a scratch canvas of its size, for `use` to take from there. */
export function withDrawn<T>(
  pixels: CanvasImageSource & PixelSource,
  onHost: boolean,
  use: (context: Context) => T,
): T {
  const [height, width] = sizeOfSource(pixels);
  const context = scratchContexts.get(onHost) ?? createContext(onHost);
  // It is kept only after a use that works, since an image from another origin taints it for good.
  scratchContexts.delete(onHost);
  // Setting the size also clears the last image, which would show through transparent pixels.
  Object.assign(context.canvas, {width, height});
  context.drawImage(pixels, 0, 0, width, height);
  const result = use(context);
  scratchContexts.set(onHost, context);
  return result;
}

/** The RGBA bytes of any source. */
export function readPixels(pixels: PixelSource): Uint8Array | Uint8ClampedArray {
  if ('data' in pixels) return pixels.data;
  const [height, width] = sizeOfSource(pixels);
  const read = (context: Context): Uint8ClampedArray => context.getImageData(0, 0, width, height).data;
  // Where there is no document, a canvas may come from a library, and only its own context can read it.
  const own = !globalThis.document && 'getContext' in pixels && (pixels.getContext('2d') as Context | null);
  return own ? read(own) : withDrawn(pixels, true, read);
}

/** An image of floats from 0 to 1, or of integers from 0 to 255, as RGBA bytes. `alpha` is for images that have none. */
export function toRgba(
  {shape: [height, width, channels = 1], dtype, values}: HostTensor,
  alpha = 1,
): Uint8ClampedArray<ArrayBuffer> {
  const top = dtype === 'float32' ? 1 : 255;
  const outside = values.find((value) => value < 0 || value > top);
  if (outside !== undefined)
    fail(`as ${dtype}, the values of an image must be from 0 to ${top}, but one is ${outside}.`);
  const bytes = new Uint8ClampedArray(4 * height * width).fill(Math.round(255 * alpha));
  for (let pixel = 0; pixel < height * width; pixel++) {
    for (let channel = 0; channel < Math.max(channels, 3); channel++) {
      bytes[4 * pixel + channel] = Math.round(values[pixel * channels + (channel % channels)] * (255 / top));
    }
  }
  return bytes;
}

/** Sizes a canvas to an image, and puts its RGBA bytes there. */
export function paint(
  canvas: HTMLCanvasElement,
  bytes: Uint8ClampedArray,
  [height, width]: number[],
  settings?: object,
): void {
  const context = canvas.getContext('2d', settings) as Context | null;
  if (!context) fail('the canvas is in use by a context that is not 2d.');
  Object.assign(canvas, {width, height});
  if (bytes.length === 0) return;
  const image = context.createImageData(width, height);
  image.data.set(bytes);
  context.putImageData(image, 0, 0);
}
