import {fail} from '../../core/errors.js';

/** The most pixels that an image may have, over all its frames. */
const MAX_PIXELS = 2 ** 27;

/** A decoded image, four samples to a pixel. */
export interface Pixels {
  /** Height and width, after the number of frames if it is an animation. */
  shape: number[];
  rgba: Uint8Array | Uint8ClampedArray;
  /** How many channels the file itself has. */
  channels: number;
}

/** Refuses dimensions that are absurd, or more than the file could hold at its format's best compression. */
export function checkDimensions(shape: number[], mostInFile = Infinity): void {
  const pixels = shape.reduce((product, length) => product * length);
  const declared = `it declares ${shape.toReversed().join('×')} pixels`;
  if (!shape.every((length) => length > 0)) fail(`${declared}.`);
  if (pixels > MAX_PIXELS) fail(`${declared}, over the limit of ${MAX_PIXELS}.`);
  if (pixels > mostInFile) fail(`${declared}, more than its bytes can hold.`);
}

/** Brightness, with weights out of 2^15. `rounding` is added before the fraction is dropped. */
export function luma(rgba: ArrayLike<number>, at: number, rounding: number): number {
  return (9797 * rgba[at] + 19234 * rgba[at + 1] + 3737 * rgba[at + 2] + rounding) >>> 15;
}

/** The samples as grey, grey and alpha, RGB or RGBA. */
export function withChannels({rgba}: Pixels, channels: number): Int32Array {
  if (channels === 4) return new Int32Array(rgba);
  const values = new Int32Array((rgba.length / 4) * channels);
  for (let from = 0, to = 0; from < rgba.length; from += 4, to += channels) {
    if (channels === 3) {
      values[to] = rgba[from];
      values[to + 1] = rgba[from + 1];
      values[to + 2] = rgba[from + 2];
    } else {
      values[to] = luma(rgba, from, 1 << 14);
      if (channels === 2) values[to + 1] = rgba[from + 3];
    }
  }
  return values;
}

/** Grey, grey and alpha, RGB or RGBA samples as RGBA. Values outside 0 to 255 are clamped. */
export function toRgba(values: ArrayLike<number>, channels: number): Uint8ClampedArray<ArrayBuffer> {
  const rgba = new Uint8ClampedArray((values.length / channels) * 4);
  const step = channels < 3 ? 0 : 1;
  for (let from = 0, to = 0; to < rgba.length; from += channels, to += 4) {
    rgba[to] = values[from];
    rgba[to + 1] = values[from + step];
    rgba[to + 2] = values[from + 2 * step];
    rgba[to + 3] = channels % 2 === 0 ? values[from + channels - 1] : 255;
  }
  return rgba;
}
