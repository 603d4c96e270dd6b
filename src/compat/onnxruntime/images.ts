// Between images and the values of ONNX Runtime's tensors.
import {fail} from '../../core/errors.js';
import {showShape} from '../../core/shapes.js';
import {paint, readPixels} from '../../ops/browser/canvas.js';

export type ImageFormat = 'RGB' | 'RGBA' | 'BGR' | 'RBG';
export type ImageTensorLayout = 'NHWC' | 'NCHW';
export type ImageSource = ImageData | HTMLImageElement | ImageBitmap | string;

export interface ImageOptions {
  format?: ImageFormat;
  tensorLayout?: ImageTensorLayout;
  /** A value is `(byte + bias) / mean`, for all channels or for each of RGBA. The defaults are 0 and 255. */
  norm?: {bias?: number | number[]; mean?: number | number[]};
}

export interface FromImageOptions extends Omit<ImageOptions, 'format'> {
  tensorFormat?: ImageFormat;
  dataType?: 'float32' | 'uint8';
  resizedHeight?: number;
  resizedWidth?: number;
}

/** Calls `visit` with each value's place in the tensor and in the RGBA bytes, and with its channel's norm. */
function eachValue(
  pixels: number,
  {format = 'RGB', tensorLayout = 'NCHW', norm = {}}: ImageOptions,
  visit: (at: number, byte: number, bias: number, mean: number) => void,
): void {
  if (!/^(RGBA?|BGR|RBG)$/.test(format) || !/^N(CHW|HWC)$/.test(tensorLayout))
    fail(`Tensor: there is no image format '${format}' with the layout '${tensorLayout}'.`);
  [...format].forEach((letter, channel) => {
    const place = 'RGBA'.indexOf(letter);
    const [bias = 0, mean = 255] = [norm.bias, norm.mean].map((each) =>
      Array.isArray(each) ? each[place] : each,
    );
    const [first, step] = tensorLayout === 'NCHW' ? [channel * pixels, 1] : [channel, format.length];
    for (let pixel = 0; pixel < pixels; pixel++) visit(first + pixel * step, 4 * pixel + place, bias, mean);
  });
}

async function fetchImage(url: string): Promise<Blob> {
  const response = await fetch(url);
  return response.ok
    ? response.blob()
    : fail(`Tensor.fromImage: the server answers ${response.status} for ${url}.`);
}

/** The values of an image, and their shape. */
export async function readImage(
  source: ImageSource,
  options: FromImageOptions = {},
): Promise<[Float32Array | Uint8Array, number[]]> {
  const {tensorFormat: format = 'RGB', dataType = 'float32', resizedHeight, resizedWidth} = options;
  const given = typeof source === 'string' ? await fetchImage(source) : source;
  const image =
    'data' in given && !resizedHeight && !resizedWidth
      ? given
      : await createImageBitmap(given, {resizeHeight: resizedHeight, resizeWidth: resizedWidth});
  const {height, width} = image;
  const bytes = readPixels(image);
  if ('close' in image) image.close();
  const isBytes = dataType === 'uint8';
  const values = new (isBytes ? Uint8Array : Float32Array)(format.length * height * width);
  eachValue(height * width, {...options, format}, (at, byte, bias, mean) => {
    values[at] = isBytes ? bytes[byte] : (bytes[byte] + bias) / mean;
  });
  const isLast = options.tensorLayout === 'NHWC';
  return [values, isLast ? [1, height, width, format.length] : [1, format.length, height, width]];
}

/** A new canvas that shows a tensor's values. It undoes what `readImage` does. */
export function toCanvas(
  values: Float32Array | Uint8Array,
  dims: readonly number[],
  options: ImageOptions = {},
): CanvasRenderingContext2D {
  const [batch, channels, height, width] =
    options.tensorLayout === 'NHWC' ? [0, 3, 1, 2].map((axis) => dims[axis]) : dims;
  const {format = channels === 4 ? 'RGBA' : 'RGB'} = options;
  if (dims.length !== 4 || batch !== 1 || channels !== format.length)
    fail(`Tensor: the shape ${showShape(dims)} is not that of one ${format} image.`);
  const bytes = new Uint8ClampedArray(4 * height * width).fill(255);
  eachValue(height * width, {...options, format}, (at, byte, bias, mean) => {
    bytes[byte] = values instanceof Uint8Array ? values[at] : values[at] * mean - bias;
  });
  const canvas = document.createElement('canvas');
  paint(canvas, bytes, [height, width]);
  return canvas.getContext('2d') as CanvasRenderingContext2D;
}
