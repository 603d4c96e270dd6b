import {fail, messageOf} from '../../core/errors.js';
import {type Tensor, tensorOf} from '../../core/tensor.js';
import type {Tensor3D, Tensor4D} from '../../core/types.js';
import {readBmp} from './bmp.js';
import {readGif} from './gif.js';
import {type JpegRequest, readJpeg} from './jpeg.js';
import {type Pixels, shrink, withChannels} from './pixels.js';
import {readPng} from './png.js';

interface Request extends JpegRequest {
  dtype?: string;
  allFrames?: boolean;
}

const FORMATS: {name: string; start: string; read(file: Buffer, request: Request): Pixels}[] = [
  {name: 'PNG', start: '\x89PNG\r\n\x1a\n', read: (file, {channels}) => readPng(file, channels === 1)},
  {name: 'JPEG', start: '\xff\xd8\xff', read: readJpeg},
  {name: 'GIF', start: 'GIF8', read: (file, {allFrames = false}) => readGif(file, allFrames)},
  {name: 'BMP', start: 'BM', read: readBmp},
];

/** As in TensorFlow, each function reads every format, since files often have the wrong extension. */
function decode<T extends Tensor>(caller: string, contents: Uint8Array, request: Request): T {
  const {channels, dtype = 'int32', ratio = 1} = request;
  if (!ArrayBuffer.isView(contents)) fail(`${caller}: the contents must be a Uint8Array or a Buffer.`);
  if (![0, 1, 3, 4].includes(channels)) fail(`${caller}: channels must be 0, 1, 3 or 4, but is ${channels}.`);
  if (![1, 2, 4, 8].includes(ratio)) fail(`${caller}: the ratio must be 1, 2, 4 or 8, but is ${ratio}.`);
  if (dtype !== 'int32') fail(`${caller}: the dtype must be int32, but is ${dtype}. Cast the result.`);
  const file = Buffer.from(contents.buffer, contents.byteOffset, contents.byteLength);
  const format =
    FORMATS.find(({start}) => file.toString('latin1', 0, start.length) === start) ??
    fail(`${caller}: these ${file.length} bytes are not a PNG, JPEG, GIF or BMP image.`);
  let pixels: Pixels;
  try {
    pixels = format.read(file, request);
  } catch (cause) {
    throw new Error(`${caller}: the ${format.name} image cannot be decoded: ${messageOf(cause)}`, {cause});
  }
  if (ratio > 1 && format.read !== readJpeg) pixels = shrink(pixels, ratio);
  const count = channels || pixels.channels;
  return tensorOf(withChannels(pixels, count), [...pixels.shape, count], 'int32');
}

/**
 * Decodes a PNG, JPEG, GIF or BMP file to `[height, width, channels]`, from 0 to 255. `channels` is 1 for grey,
 * 3 for RGB, 4 for RGBA, and 0 for the file's own. A GIF has its frames on a first axis, unless
 * `expandAnimations` is false.
 * @example
 * const {readFile} = await import('node:fs/promises');
 * tf.node.decodeImage(await readFile('photo.jpg'), 3).dtype; // "int32"
 */
export function decodeImage(
  contents: Uint8Array,
  channels = 0,
  dtype = 'int32',
  expandAnimations = true,
): Tensor3D | Tensor4D {
  return decode('decodeImage', contents, {channels, dtype, allFrames: expandAnimations});
}

/** Decodes a PNG file to `[height, width, channels]`. 16-bit samples keep their high byte. */
export function decodePng(contents: Uint8Array, channels = 0, dtype = 'int32'): Tensor3D {
  return decode('decodePng', contents, {channels, dtype});
}

/**
 * Decodes a JPEG file to `[height, width, channels]`, smaller by `ratio`. With `tryRecoverTruncated`, the part that is
 * missing or damaged is grey, however large it is: as in TensorFlow, `acceptableFraction` does not limit it.
 */
export function decodeJpeg(
  contents: Uint8Array,
  channels = 0,
  ratio = 1,
  fancyUpscaling = true,
  tryRecoverTruncated = false,
  _acceptableFraction = 1,
  dctMethod = '',
): Tensor3D {
  if (dctMethod && !/^INTEGER_(FAST|ACCURATE)$/.test(dctMethod))
    fail(`decodeJpeg: dctMethod must be 'INTEGER_FAST' or 'INTEGER_ACCURATE', but is '${dctMethod}'.`);
  return decode('decodeJpeg', contents, {channels, ratio, fancyUpscaling, tryRecoverTruncated, dctMethod});
}

/** Decodes a GIF file to `[frames, height, width, 3]`. */
export function decodeGif(contents: Uint8Array): Tensor4D {
  const image = decode('decodeGif', contents, {channels: 3, allFrames: true});
  try {
    return image.reshape([-1, ...image.shape.slice(-3)]);
  } finally {
    image.dispose();
  }
}

/** Decodes a BMP file to `[height, width, channels]`. */
export function decodeBmp(contents: Uint8Array, channels = 0): Tensor3D {
  return decode('decodeBmp', contents, {channels});
}
