// Decodes JPEG files with libjpeg-turbo, as TensorFlow does.
import {readFileSync} from 'node:fs';
import {fail} from '../../core/errors.js';
import {dependencyPath} from '../dependency.js';
import {checkDimensions, type Pixels, toRgba} from './pixels.js';

export interface JpegRequest {
  channels: number;
  ratio?: number;
  fancyUpscaling?: boolean;
  tryRecoverTruncated?: boolean;
  dctMethod?: string;
}

/** Each block of 64 pixels takes at least one bit. */
const MOST_PIXELS_PER_BYTE = 512;
/** Each scan is a pass over the whole image, however few bytes it has. Encoders write about ten. */
const MOST_SCANS = 100;
const [START_OF_SCAN, END_OF_IMAGE] = [0xda, 0xd9];

// TurboJPEG's pixel formats and flags.
const [GREY, RGBA, CMYK] = [6, 7, 11];
const [FAST_UPSAMPLING, FAST_DCT, STOP_ON_WARNING] = [256, 2048, 8192];
/** The warnings that spoil no pixel themselves. Only the first is reported, so damage after one goes unseen. */
const HARMLESS = /extraneous bytes|Invalid SOS parameters|unknown JFIF revision|Unknown Adobe color/;

/** Where the next marker is, or -1. Those that only restart a scan are part of it. */
function nextMarker(file: Buffer, from: number): number {
  let at = file.indexOf(0xff, from);
  while (at >= 0 && (file[at + 1] < 0xc0 || file[at + 1] === 0xff || file[at + 1] >> 3 === 0xd0 >> 3))
    at = file.indexOf(0xff, at + 1);
  return at;
}

/** The segments, each scan with its data. Stray bytes between them go, since only the first warning is reported. */
function segmentsOf(file: Buffer): Buffer[] {
  const segments = [file.subarray(0, 2)];
  for (let at = nextMarker(file, 2); at >= 0;) {
    if (file[at + 1] === END_OF_IMAGE) return [...segments, file.subarray(at, at + 2)];
    const end = at + 2 + (at + 4 <= file.length ? file.readUInt16BE(at + 2) : 0);
    const next = nextMarker(file, end);
    segments.push(file.subarray(at, file[at + 1] !== START_OF_SCAN ? end : next < 0 ? undefined : next));
    at = next;
  }
  return segments;
}

interface Turbo {
  memory: WebAssembly.Memory;
  malloc(bytes: number): number;
  free(pointer: number): void;
  tjInitDecompress(): number;
  tjDestroy(handle: number): void;
  tjDecompress2(...args: number[]): number;
}

interface Decoder extends Turbo {
  /** Where the library writes its last message. */
  messageAt: number;
}

/** A decoder's memory never shrinks, so one that has grown past this is not used again. */
const MOST_IDLE_BYTES = 2 ** 26;
let turboModule: WebAssembly.Module | undefined;
let idle: Decoder | undefined;

/** The package's own wrapper takes no options and drops the library's messages, so its module is called directly. */
function startDecoder(): Decoder {
  turboModule ??= new WebAssembly.Module(readFileSync(dependencyPath('@cwasm/jpeg-turbo/jpeg-turbo.wasm')));
  const imports: Record<string, WebAssembly.ModuleImports> = {};
  for (const {module, name} of WebAssembly.Module.imports(turboModule))
    (imports[module] ??= {})[name] = name === 'longjmp' ? (): never => fail(name) : (): number => 0;
  const turbo = new WebAssembly.Instance(turboModule, imports).exports as unknown as Turbo;
  // No function gives the last message, but its buffer starts out with this text.
  const messageAt = Buffer.from(turbo.memory.buffer).lastIndexOf('No error\0');
  return {...turbo, messageAt};
}

/** Gives samples unless there is an error, and the message of that or of the first warning. */
function decompress(
  file: Buffer,
  [height, width]: number[],
  format: number,
  flags: number,
): {samples?: Uint8Array; message?: string} {
  const decoder = idle ?? startDecoder();
  const {memory, messageAt, malloc, free, tjDecompress2} = decoder;
  const heap = (): Buffer => Buffer.from(memory.buffer);
  const message = (): string => heap().toString('latin1', messageAt, heap().indexOf(0, messageAt));
  const length = height * width * (format === GREY ? 1 : 4);
  const [handle, input, output] = [decoder.tjInitDecompress(), malloc(file.length), malloc(length)];
  idle = undefined;
  heap().set(file, input);
  try {
    const hasWarned =
      tjDecompress2(handle, input, file.length, output, width, 0, height, format, flags) !== 0;
    const samples = new Uint8Array(memory.buffer, output, length);
    if (hasWarned || heap().length > MOST_IDLE_BYTES)
      return {samples, message: hasWarned ? message() : undefined};
    const copy = samples.slice();
    [input, output].forEach((pointer) => free(pointer));
    decoder.tjDestroy(handle);
    idle = decoder;
    return {samples: copy};
  } catch {
    // The library has been left in the middle of a call, with its stack and heap as they were then.
    return {message: message()};
  }
}

/** Turns inks into colours, in place. Adobe's files store them inverted. */
function fromInks(samples: Uint8Array, isInverted: boolean): void {
  const flip = isInverted ? 0 : 255;
  for (let at = 0; at < samples.length; at += 4) {
    for (let ink = at; ink < at + 3; ink++)
      samples[ink] = ((samples[ink] ^ flip) * (samples[at + 3] ^ flip)) / 255;
    samples[at + 3] = 255;
  }
}

/** Decodes a JPEG file, smaller by `ratio`. */
export function readJpeg(file: Buffer, request: JpegRequest): Pixels {
  const {channels, ratio = 1, fancyUpscaling = true, tryRecoverTruncated, dctMethod} = request;
  const segments = segmentsOf(file);
  const withMarker = (...markers: number[]): Buffer[] =>
    segments.filter(([, each]) => markers.includes(each));
  const [frame] = withMarker(0xc0, 0xc1, 0xc2, 0xc9, 0xca);
  if (withMarker(END_OF_IMAGE).length === 0 && !tryRecoverTruncated) fail('it is cut short.');
  if (!(frame?.length >= 10)) fail('it has no baseline or progressive frame.');
  const [size, components] = [[frame.readUInt16BE(5), frame.readUInt16BE(7)], frame[9]];
  checkDimensions(size, file.length, MOST_PIXELS_PER_BYTE);
  const scans = withMarker(START_OF_SCAN).length;
  if (scans > MOST_SCANS) fail(`it has ${scans} scans, over the limit of ${MOST_SCANS}.`);

  const shape = size.map((length) => Math.ceil(length / ratio));
  const format = components === 4 ? CMYK : channels === 1 ? GREY : RGBA;
  const flags = (fancyUpscaling ? 0 : FAST_UPSAMPLING) | (dctMethod === 'INTEGER_FAST' ? FAST_DCT : 0);
  const whole = Buffer.concat(segments);
  // A damaged file is given up where the damage starts, before the rest of what it declares costs anything.
  const strict = decompress(whole, shape, format, flags | STOP_ON_WARNING);
  const mayGoOn = strict.message && (tryRecoverTruncated || HARMLESS.test(strict.message));
  const {samples, message} = mayGoOn ? decompress(whole, shape, format, flags) : strict;
  if (!samples || (message && !mayGoOn)) fail(`${message}.`);
  if (format === CMYK) fromInks(samples, withMarker(0xee).length > 0);
  return {shape, rgba: format === GREY ? toRgba(samples, 1) : samples, channels: components === 1 ? 1 : 3};
}
