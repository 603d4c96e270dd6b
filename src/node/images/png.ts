import {inflateSync} from 'node:zlib';
import type pngjs from 'pngjs';
import {fail} from '../../core/errors.js';
import {dependency} from '../dependency.js';
import {checkDimensions, luma, type Pixels} from './pixels.js';

/** Deflate shrinks data by this factor at most. */
const BEST_COMPRESSION = 1032;
/** PNG's colour type for each number of channels, from one. */
const COLOR_TYPES: pngjs.ColorType[] = [0, 4, 2, 6];
const PALETTE = 3;

/** The file up to the end of its last chunk, and its compressed rows. Other programs ignore what follows. */
function chunksOf(file: Buffer): {chunks: Buffer; compressed: Buffer} {
  const parts: Buffer[] = [];
  for (let at = 8; at + 12 <= file.length;) {
    const type = file.toString('latin1', at + 4, at + 8);
    const end = at + 12 + file.readUInt32BE(at);
    if (type === 'IDAT') parts.push(file.subarray(at + 8, end - 4));
    if (type === 'IEND') return {chunks: file.subarray(0, end), compressed: Buffer.concat(parts)};
    at = end;
  }
  return fail('it is cut short.');
}

/** pngjs overlooks short or broken data in an image that is not interlaced, and gives stale memory as its pixels. */
function checkRows(compressed: Buffer, bytes: number): void {
  const {length} = inflateSync(compressed, {maxOutputLength: 2 * bytes + 1024});
  if (length < bytes) fail(`its rows have ${length} bytes in place of ${bytes}.`);
}

/** Decodes as libpng does for TensorFlow: it drops fractions of grey, and the low byte of 16-bit samples. */
export function readPng(file: Buffer, wantsGrey: boolean): Pixels {
  const {chunks, compressed} = chunksOf(file);
  const [width, height, depth, colorType] = [
    file.readUInt32BE(16),
    file.readUInt32BE(20),
    file[24],
    file[25],
  ];
  checkDimensions([height, width], (file.length * BEST_COMPRESSION * 8) / depth);
  const samples = COLOR_TYPES.indexOf(colorType as pngjs.ColorType) + 1;
  const isInterlaced = file[28] !== 0;
  if (!isInterlaced) checkRows(compressed, height * (1 + Math.ceil((width * (samples || 1) * depth) / 8)));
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
  const channels = colorType === PALETTE ? (alpha ? 4 : 3) : samples;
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
