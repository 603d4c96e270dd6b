import {inflateSync} from 'node:zlib';
import type pngjs from 'pngjs';
import {fail} from '../../core/errors.js';
import {dependency} from '../dependency.js';
import {checkDimensions, luma, type Pixels, refuseBomb} from './pixels.js';

/** Deflate shrinks data by this factor at most. */
const BEST_COMPRESSION = 1032;
/** PNG's colour type for each number of channels, from one. */
const COLOR_TYPES: pngjs.ColorType[] = [0, 4, 2, 6];
const PALETTE = 3;
/** The left, top and steps across and down of the pixels in each pass of an interlaced image. */
const ADAM7 = [
  [0, 0, 8, 8],
  [4, 0, 8, 8],
  [0, 4, 4, 8],
  [2, 0, 4, 4],
  [0, 2, 2, 4],
  [1, 0, 2, 2],
  [0, 1, 1, 2],
];
/** Rows of more bytes than this must be about as dense as a photo's. */
const HUGE_ROWS = {bytes: 2 ** 28, compression: 100};
/** How many bytes may follow the last row. */
const MOST_SPARE_BYTES = 2 ** 20;

/** The file up to the end of its last chunk, and its compressed rows. Other programs ignore what follows. */
function chunksOf(file: Buffer): {chunks: Buffer; compressed: Buffer} {
  const parts: Buffer[] = [];
  for (let at = 8; at + 12 <= file.length;) {
    const type = file.toString('latin1', at + 4, at + 8);
    const end = at + 12 + file.readUInt32BE(at);
    if ((type === 'IHDR') !== (at === 8)) fail('it must have one header, at its start.');
    if (type === 'IDAT') parts.push(file.subarray(at + 8, end - 4));
    if (type === 'IEND') return {chunks: file.subarray(0, end), compressed: Buffer.concat(parts)};
    at = end;
  }
  return fail('it is cut short.');
}

/** The bytes of all rows, each of which starts with that of its filter. */
function rowBytes(height: number, width: number, bitsPerPixel: number, isInterlaced: boolean): number {
  return (isInterlaced ? ADAM7 : [[0, 0, 1, 1]]).reduce((sum, [left, top, across, down]) => {
    const [rows, columns] = [Math.ceil((height - top) / down), Math.ceil((width - left) / across)];
    return columns > 0 ? sum + rows * (1 + Math.ceil((columns * bitsPerPixel) / 8)) : sum;
  }, 0);
}

/** pngjs gives stale memory for rows that are short or broken, and inflates interlaced ones without any bound. */
function checkRows(compressed: Buffer, bytes: number): void {
  let length: number;
  try {
    ({length} = inflateSync(compressed, {maxOutputLength: bytes + MOST_SPARE_BYTES}));
  } catch (error) {
    throw error instanceof RangeError ? new Error(`its rows inflate far past their ${bytes} bytes.`) : error;
  }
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
  checkDimensions([height, width], compressed.length, (BEST_COMPRESSION * 8) / depth);
  const samples = COLOR_TYPES.indexOf(colorType as pngjs.ColorType) + 1;
  const bytes = rowBytes(height, width, (samples || 1) * depth, file[28] !== 0);
  if (bytes > Math.max(HUGE_ROWS.bytes, compressed.length * HUGE_ROWS.compression))
    refuseBomb(`its ${compressed.length} bytes would inflate to ${bytes}`);
  checkRows(compressed, bytes);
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
