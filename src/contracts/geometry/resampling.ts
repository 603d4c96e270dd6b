// Where a resize reads its input. Coordinates are rounded to float32 at each step, as TensorFlow's are.
const {fround} = Math;

export type ResizeOptions = {alignCorners?: boolean; halfPixelCenters?: boolean};

/** Input pixels for each output pixel, along one axis. */
function resizeScale(inLength: number, outLength: number, {alignCorners}: ResizeOptions): number {
  return fround(alignCorners && outLength > 1 ? (inLength - 1) / (outLength - 1) : inLength / outLength);
}

/** Output `i` along an axis is `input[lower[i]] + (input[upper[i]] - input[lower[i]]) * fraction[i]`. */
export interface LinearTable {
  lower: Int32Array;
  upper: Int32Array;
  fraction: Float32Array;
}

export function linearTable(inLength: number, outLength: number, options: ResizeOptions): LinearTable {
  const scale = resizeScale(inLength, outLength, options);
  const shift = options.halfPixelCenters ? 0.5 : 0;
  const table = {
    lower: new Int32Array(outLength),
    upper: new Int32Array(outLength),
    fraction: new Float32Array(outLength),
  };
  for (let index = 0; index < outLength; index++) {
    const place = fround(fround((index + shift) * scale) - shift);
    table.lower[index] = Math.min(Math.max(Math.floor(place), 0), inLength - 1);
    table.upper[index] = Math.min(Math.ceil(place), inLength - 1);
    table.fraction[index] = place - Math.floor(place);
  }
  return table;
}

/** The input pixel that each output pixel copies, along one axis. */
export function nearestTable(inLength: number, outLength: number, options: ResizeOptions): Int32Array {
  const scale = resizeScale(inLength, outLength, options);
  const shift = options.halfPixelCenters ? 0.5 : 0;
  const round = options.alignCorners ? Math.round : Math.floor;
  return new Int32Array(outLength).map((_, index) =>
    Math.min(round(fround((index + shift) * scale)), inLength - 1),
  );
}

/** The centre of a rotation, given as fractions of the width and the height, in pixels as `[x, y]`. */
export function getImageCenter(
  center: number | [number, number],
  imageHeight: number,
  imageWidth: number,
): [number, number] {
  const [x, y] = typeof center === 'number' ? [center, center] : center;
  return [x * imageWidth, y * imageHeight];
}

/** What a rotation puts in a channel where it has no pixel. A colour is opaque in the channels after its three. */
export function rotationFill(fillValue: number | number[], channel: number): number {
  return typeof fillValue === 'number' ? fillValue : (fillValue[channel] ?? 255);
}
