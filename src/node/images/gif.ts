import type omggif from 'omggif';
import {fail} from '../../core/errors.js';
import {dependency} from '../dependency.js';
import {checkDimensions, type Pixels, refuseBomb} from './pixels.js';

/** The pixels that no frame draws take no room in the file. So many are free, and so many more for each byte. */
const UNDRAWN = {pixels: 2 ** 23, pixelsPerByte: 1024};
const MOST_CODES = 4096;

/** How many pixels a frame's LZW codes stand for. omggif only logs a wrong count, once it has paid for them all. */
function countPixels(data: Buffer): number {
  const clear = 1 << data[0];
  const lengths = new Uint16Array(MOST_CODES).fill(1, 0, clear);
  let [count, previous, nextCode, bits, bitCount] = [0, 0, clear + 2, 0, 0];
  for (let at = 1, blockEnd = 1; at < data.length; at++) {
    if (at === blockEnd) blockEnd += data[at] + 1;
    else [bits, bitCount] = [bits | (data[at] << bitCount), bitCount + 8];
    for (let width; bitCount >= (width = Math.min(12, 32 - Math.clz32(nextCode))); bitCount -= width) {
      const code = bits & ((1 << width) - 1);
      bits >>= width;
      if (code === clear) nextCode = clear + 2;
      else if (previous > 0 && nextCode < MOST_CODES) lengths[nextCode++] = previous + 1;
      if (code === clear + 1 || code >= nextCode) return count;
      count += previous = lengths[code];
    }
  }
  return count;
}

/** Decodes as TensorFlow does: each frame is drawn over the one before, and the first over black. */
export function readGif(file: Buffer, allFrames: boolean): Pixels {
  const reader = new (dependency<typeof omggif>('omggif').GifReader)(file);
  const {height, width} = reader;
  const frames = allFrames ? reader.numFrames() : Math.min(reader.numFrames(), 1);
  checkDimensions([frames, height, width], file.length);
  let undrawn = frames * height * width;
  for (let frame = 0; frame < frames; frame++) {
    const info = reader.frameInfo(frame);
    const end = info.data_offset + info.data_length;
    if (!(end <= file.length)) fail('it is cut short.');
    if (info.x + info.width > width || info.y + info.height > height)
      fail(`frame ${frame} leaves the picture.`);
    const count = countPixels(file.subarray(info.data_offset, end));
    if (count < info.width * info.height)
      fail(`frame ${frame} declares ${info.width}×${info.height} pixels, but holds ${count}.`);
    undrawn -= info.width * info.height;
  }
  if (undrawn > UNDRAWN.pixels + file.length * UNDRAWN.pixelsPerByte)
    refuseBomb(`its frames draw little of the ${width}×${height}×${frames} pixels that it declares`);
  const frameBytes = height * width * 4;
  const rgba = new Uint8Array(frames * frameBytes);
  for (let frame = 0; frame < frames; frame++) {
    if (frame > 0) rgba.copyWithin(frame * frameBytes, (frame - 1) * frameBytes, frame * frameBytes);
    reader.decodeAndBlitFrameRGBA(frame, rgba.subarray(frame * frameBytes, (frame + 1) * frameBytes));
  }
  return {shape: allFrames ? [frames, height, width] : [height, width], rgba, channels: 3};
}
