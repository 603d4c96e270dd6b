import type omggif from 'omggif';
import {fail} from '../../core/errors.js';
import {dependency} from '../dependency.js';
import {checkDimensions, type Pixels} from './pixels.js';

/** A code of 12 bits stands for at most 4,096 pixels. */
const MOST_PIXELS_PER_BYTE = 2731;

/** Decodes as TensorFlow does: each frame is drawn over the one before, and the first over black. */
export function readGif(file: Buffer, allFrames: boolean): Pixels {
  const reader = new (dependency<typeof omggif>('omggif').GifReader)(file);
  const {height, width} = reader;
  const frames = allFrames ? reader.numFrames() : Math.min(reader.numFrames(), 1);
  checkDimensions([frames, height, width]);
  const frameBytes = height * width * 4;
  const rgba = new Uint8Array(frames * frameBytes);
  for (let frame = 0; frame < frames; frame++) {
    const info = reader.frameInfo(frame);
    checkDimensions([info.height, info.width], info.data_length * MOST_PIXELS_PER_BYTE);
    if (info.data_offset + info.data_length > file.length) fail('it is cut short.');
    if (info.x + info.width > width || info.y + info.height > height)
      fail(`frame ${frame} leaves the picture.`);
    if (frame > 0) rgba.copyWithin(frame * frameBytes, (frame - 1) * frameBytes, frame * frameBytes);
    reader.decodeAndBlitFrameRGBA(frame, rgba.subarray(frame * frameBytes, (frame + 1) * frameBytes));
  }
  return {shape: allFrames ? [frames, height, width] : [height, width], rgba, channels: 3};
}
