import type pngjs from 'pngjs';
import {fail} from '../../core/errors.js';
import {dependency} from '../dependency.js';
import {checkDimensions, luma, type Pixels} from './pixels.js';

/** Deflate shrinks data by this factor at most. */
const BEST_COMPRESSION = 1032;
/** PNG's colour type for each number of channels, from one. */
const COLOR_TYPES: pngjs.ColorType[] = [0, 4, 2, 6];
const PALETTE = 3;

/** The file up to the end of its last chunk. Other programs ignore what follows. */
function chunksOf(file: Buffer): Buffer {
  for (let at = 8; at + 12 <= file.length;) {
    const isLast = file.toString('latin1', at + 4, at + 8) === 'IEND';
    at += 12 + file.readUInt32BE(at);
    if (isLast) return file.subarray(0, at);
  }
  return fail('it is cut short.');
}

/** Decodes as libpng does for TensorFlow: it drops fractions of grey, and the low byte of 16-bit samples. */
export function readPng(file: Buffer, wantsGrey: boolean): Pixels {
  const chunks = chunksOf(file);
  const [width, height, depth, colorType] = [
    file.readUInt32BE(16),
    file.readUInt32BE(20),
    file[24],
    file[25],
  ];
  checkDimensions([height, width], (file.length * BEST_COMPRESSION * 8) / depth);
  const image = dependency<typeof pngjs>('pngjs').PNG.sync.read(chunks, {skipRescale: true});
  const {data, alpha, transColor} = image as typeof image & {transColor?: number[]};

  const rgba = depth === 16 ? new Uint8Array(data.length) : data;
  const scale = colorType === PALETTE || depth === 8 ? 1 : depth === 16 ? 1 / 256 : 255 / (2 ** depth - 1);
  for (let at = 0; (transColor || wantsGrey || scale !== 1) && at < data.length; at += 4) {
    // pngjs blackens the pixels of the transparent colour.
    if (transColor && data[at + 3] === 0) {
      for (let channel = 0; channel < 3; channel++)
        data[at + channel] = transColor[channel % transColor.length];
    }
    if (wantsGrey) data.fill(luma(data, at, depth === 16 ? 1 << 14 : 0), at, at + 3);
    for (let channel = at; channel < at + 4; channel++) rgba[channel] = data[channel] * scale;
  }
  const channels =
    colorType === PALETTE ? (alpha ? 4 : 3) : COLOR_TYPES.indexOf(colorType as pngjs.ColorType) + 1;
  return {shape: [height, width], rgba, channels};
}

/** Encodes 8-bit samples. */
export function writePng(
  samples: Uint8ClampedArray,
  [height, width, channels]: number[],
  level: number,
): Uint8Array {
  const colorType = COLOR_TYPES[channels - 1];
  const image = {width, height, data: Buffer.from(samples.buffer)} as pngjs.PNG;
  return dependency<typeof pngjs>('pngjs').PNG.sync.write(image, {
    colorType,
    inputColorType: colorType,
    inputHasAlpha: channels % 2 === 0,
    deflateLevel: level,
    deflateStrategy: 0,
  });
}
