import {fail} from '../../core/errors.js';
import {checkDimensions, type Pixels} from './pixels.js';

/** The compression methods whose rows are plain: none, and bit fields. */
const PLAIN = [0, 3];

/** Decodes as TensorFlow does: plain rows of 8, 24 or 32 bits a pixel, where 8 bits are grey whatever the palette. */
export function readBmp(file: Buffer): Pixels {
  if (file.length < 34) fail('it is cut short.');
  const [start, width, signedHeight] = [file.readUInt32LE(10), file.readInt32LE(18), file.readInt32LE(22)];
  const [height, channels] = [Math.abs(signedHeight), file.readUInt16LE(28) / 8];
  if (![1, 3, 4].includes(channels) || !PLAIN.includes(file.readUInt32LE(30))) {
    fail('only uncompressed files of 8, 24 or 32 bits a pixel are read.');
  }
  const rowBytes = 4 * Math.ceil((width * channels) / 4);
  checkDimensions([height, width], file.length, 1);
  if (start + (height - 1) * rowBytes + width * channels > file.length) fail('it is cut short.');
  const rgba = new Uint8Array(height * width * 4);
  const step = channels === 1 ? 0 : 1;
  for (let row = 0, to = 0; row < height; row++) {
    let from = start + rowBytes * (signedHeight < 0 ? row : height - 1 - row);
    for (let column = 0; column < width; column++, from += channels) {
      rgba[to++] = file[from + 2 * step];
      rgba[to++] = file[from + step];
      rgba[to++] = file[from];
      rgba[to++] = channels === 4 ? file[from + 3] : 255;
    }
  }
  return {shape: [height, width], rgba, channels};
}
