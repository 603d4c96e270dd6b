import {fail} from '../../core/errors.js';
import {showShape} from '../../core/shapes.js';
import type {Tensor3D} from '../../core/types.js';
import {writeJpeg} from './jpeg-encoder.js';
import {toRgba} from './pixels.js';
import {writePng} from './png.js';

const LONGEST_JPEG_SIDE = 65500;

function checkImage(caller: string, image: Tensor3D, channels: number[]): void {
  if (image?.rank !== 3 || image.size === 0 || !channels.includes(image.shape[2])) {
    fail(
      `${caller}: the image must be [height, width, ${channels.join(' or ')}], but is ${showShape(image?.shape)}.`,
    );
  }
  if (image.dtype !== 'int32' && image.dtype !== 'float32')
    fail(`${caller}: the image cannot be ${image.dtype}.`);
}

function checkWithin(caller: string, name: string, value: number, least: number, most: number): void {
  if (!(Number.isInteger(value) && value >= least && value <= most)) {
    fail(`${caller}: ${name} must be a whole number from ${least} to ${most}, but is ${value}.`);
  }
}

/** Encodes `[height, width, channels]`, from 0 to 255, as a PNG file. `compression` is zlib's level. */
export async function encodePng(image: Tensor3D, compression = 1): Promise<Uint8Array> {
  checkImage('encodePng', image, [1, 2, 3, 4]);
  checkWithin('encodePng', 'the compression', compression, -1, 9);
  const samples = new Uint8ClampedArray(await image.data());
  return new Uint8Array(writePng(samples, image.shape, compression < 0 ? 6 : compression));
}

/**
 * Encodes `[height, width, 1 or 3]`, from 0 to 255, as a JPEG file. With no `format`, the channels choose it. The
 * size is always optimized, which changes no pixel.
 */
export async function encodeJpeg(
  image: Tensor3D,
  format: '' | 'grayscale' | 'rgb' = '',
  quality = 95,
  progressive = false,
  _optimizeSize = false,
  chromaDownsampling = true,
  densityUnit: 'in' | 'cm' = 'in',
  xDensity = 300,
  yDensity = 300,
  xmpMetadata = '',
): Promise<Uint8Array> {
  const channels = format === 'rgb' ? [3] : format === 'grayscale' ? [1] : [1, 3];
  if (format && channels.length > 1)
    fail(`encodeJpeg: the format must be 'rgb' or 'grayscale', but is '${format}'.`);
  checkImage('encodeJpeg', image, channels);
  const [height, width, depth] = image.shape;
  checkWithin('encodeJpeg', 'the longer side', Math.max(height, width), 1, LONGEST_JPEG_SIDE);
  checkWithin('encodeJpeg', 'the quality', quality, 0, 100);
  if (densityUnit !== 'in' && densityUnit !== 'cm')
    fail(`encodeJpeg: the density's unit must be 'in' or 'cm', but is '${densityUnit}'.`);
  for (const density of [xDensity, yDensity]) checkWithin('encodeJpeg', 'a density', density, 0, 0xffff);
  checkWithin('encodeJpeg', 'the length of the metadata', Buffer.byteLength(xmpMetadata), 0, 65500);
  const file = await writeJpeg(toRgba(await image.data(), depth), image.shape, {
    isGrey: depth === 1,
    quality,
    progressive,
    chromaDownsampling,
    density: [densityUnit === 'cm' ? 2 : 1, xDensity, yDensity],
    xmpMetadata,
  });
  return new Uint8Array(file);
}
