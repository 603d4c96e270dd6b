import {fail} from '../../core/errors.js';
import {flag} from '../../core/flags.js';
import {sizeOf} from '../../core/shapes.js';

/** The most pixels that an image may have, over all its frames. */
const MAX_PIXELS = 2 ** 27;
/** An image of more pixels than this costs gigabytes, so it must be about as dense as a photo. */
const HUGE = {pixels: 2 ** 26, pixelsPerByte: 100};

/** A decoded image, four samples to a pixel. */
export interface Pixels {
  /** Height and width, after the number of frames if it is an animation. */
  shape: number[];
  rgba: Uint8Array | Uint8ClampedArray;
  /** How many channels the file itself has. */
  channels: number;
}

/** Refuses a valid file that is far cheaper to send than to decode, unless a flag allows it. */
export function refuseBomb(reason: string): void {
  if (!flag('IMAGE_ALLOW_BOMBS', false)) fail(`${reason}. If you trust it, set the flag IMAGE_ALLOW_BOMBS.`);
}

/** Refuses dimensions that are absurd, or more than so many bytes could hold at their format's best compression. */
export function checkDimensions(shape: number[], bytes: number, mostPixelsPerByte = Infinity): void {
  const pixels = sizeOf(shape);
  const declared = `it declares ${shape.toReversed().join('×')} pixels`;
  if (!shape.every((length) => length > 0)) fail(`${declared}.`);
  if (pixels > MAX_PIXELS) fail(`${declared}, over the limit of ${MAX_PIXELS}.`);
  if (pixels > bytes * mostPixelsPerByte) fail(`${declared}, more than its bytes can hold.`);
  if (pixels > Math.max(HUGE.pixels, bytes * HUGE.pixelsPerByte))
    refuseBomb(`${declared} in only ${bytes} bytes`);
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
