// Encodes JPEG files with MozJPEG.
import {readFileSync} from 'node:fs';
import {dependencyPath} from '../dependency.js';

export interface JpegOptions {
  isGrey: boolean;
  quality: number;
  progressive: boolean;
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
    // MozJPEG's trellis quantization rewrites the Huffman tables, and without this the file gets the wrong ones.
    optimize_coding: true,
    color_space: options.isGrey ? 1 : 3,
    quant_table: 0,
    auto_subsample: options.isGrey,
    chroma_subsample: options.chromaDownsampling ? 2 : 1,
  });
  return withMetadata(Buffer.from(file), options);
}
