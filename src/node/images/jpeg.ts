import {readFileSync} from 'node:fs';
import type jpegJs from 'jpeg-js';
import {fail} from '../../core/errors.js';
import {dependency, dependencyPath, forgetDependency} from '../dependency.js';
import {checkDimensions, type Pixels} from './pixels.js';

const TURBO = '@cwasm/jpeg-turbo';

/** Each block of 64 pixels takes at least one bit. */
const MOST_PIXELS_PER_BYTE = 512;

function frameHeader(file: Buffer): {height: number; width: number; components: number} {
  for (let at = 2; at + 10 <= file.length;) {
    const marker = file[at + 1];
    if (file[at] !== 0xff || marker === 0xff) at++;
    else if (marker >> 4 !== 0xc || [0xc4, 0xc8, 0xcc].includes(marker)) at += 2 + file.readUInt16BE(at + 2);
    else
      return {height: file.readUInt16BE(at + 5), width: file.readUInt16BE(at + 7), components: file[at + 9]};
  }
  return fail('it has no frame header.');
}

/** Decodes with libjpeg-turbo, which gives up on CMYK and at any warning. */
function decodeStrictly(file: Buffer): Uint8ClampedArray | undefined {
  try {
    return dependency<{decode(file: Uint8Array): ImageData}>(TURBO).decode(file).data;
  } catch {
    // It has left its WebAssembly in the middle of a call, with the stack and the heap as they were then.
    forgetDependency(TURBO);
    return undefined;
  }
}

/** Decodes a JPEG file. */
export function readJpeg(file: Buffer): Pixels {
  const {height, width, components} = frameHeader(file);
  checkDimensions([height, width], file.length * MOST_PIXELS_PER_BYTE);
  const rgba =
    decodeStrictly(file) ??
    dependency<typeof jpegJs>('jpeg-js').decode(file, {useTArray: true, tolerantDecoding: false}).data;
  return {shape: [height, width], rgba, channels: components === 1 ? 1 : 3};
}

/** Each square of `ratio` pixels a side as their mean. */
export function shrink({shape: [height, width], rgba, channels}: Pixels, ratio: number): Pixels {
  const [rows, columns] = [Math.ceil(height / ratio), Math.ceil(width / ratio)];
  const means = new Uint8ClampedArray(rows * columns * 4).map((_, index) => {
    const [top, left] = [Math.floor(index / 4 / columns) * ratio, ((index >> 2) % columns) * ratio];
    let sum = 0;
    for (let row = top; row < top + ratio; row++) {
      for (let column = left; column < left + ratio; column++) {
        sum += rgba[4 * (Math.min(row, height - 1) * width + Math.min(column, width - 1)) + (index & 3)];
      }
    }
    return sum / ratio ** 2;
  });
  return {shape: [rows, columns], rgba: means, channels};
}

export interface JpegOptions {
  isGrey: boolean;
  quality: number;
  progressive: boolean;
  optimizeSize: boolean;
  chromaDownsampling: boolean;
  /** 1 for inches and 2 for centimetres, and then the pixels in each across and down. */
  density: [unit: number, x: number, y: number];
  xmpMetadata: string;
}

type Encoder = typeof import('@jsquash/jpeg/encode.js');
let encoder: Promise<Encoder> | undefined;

async function startEncoder(): Promise<Encoder> {
  const library = await import('@jsquash/jpeg/encode.js');
  const module = new WebAssembly.Module(
    readFileSync(dependencyPath('@jsquash/jpeg/codec/enc/mozjpeg_enc.wasm')),
  );
  const hadImageData = 'ImageData' in globalThis;
  const started = (library.init as (module: WebAssembly.Module) => Promise<void>)(module);
  // It defines this global, which other libraries take for the sign of a browser.
  if (!hadImageData) Reflect.deleteProperty(globalThis, 'ImageData');
  await started;
  return library;
}

/** Sets the density in the JFIF segment that opens the file, and puts the XMP segment after it. */
function withMetadata(file: Buffer, {density: [unit, x, y], xmpMetadata}: JpegOptions): Uint8Array {
  file.writeUInt8(unit, 13);
  file.writeUInt16BE(x, 14);
  file.writeUInt16BE(y, 16);
  if (!xmpMetadata) return file;
  const segment = Buffer.from(`\0\0\0\0http://ns.adobe.com/xap/1.0/\0${xmpMetadata}`);
  segment.writeUInt16BE(0xffe1);
  segment.writeUInt16BE(segment.length - 2, 2);
  const end = 4 + file.readUInt16BE(4);
  return Buffer.concat([file.subarray(0, end), segment, file.subarray(end)]);
}

/** Encodes RGBA pixels. */
export async function writeJpeg(
  data: Uint8ClampedArray,
  [height, width]: number[],
  options: JpegOptions,
): Promise<Uint8Array> {
  const {default: encode} = await (encoder ??= startEncoder());
  const file = await encode({data, width, height} as ImageData, {
    quality: options.quality,
    progressive: options.progressive,
    baseline: !options.progressive,
    optimize_coding: options.optimizeSize,
    color_space: options.isGrey ? 1 : 3,
    quant_table: 0,
    auto_subsample: options.isGrey,
    chroma_subsample: options.chromaDownsampling ? 2 : 1,
  });
  return withMetadata(Buffer.from(file), options);
}
