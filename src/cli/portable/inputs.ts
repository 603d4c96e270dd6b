// Makes a tensor that fits a model's input, from a picture or from noise.
import type {DataType} from '../../core/dtypes.js';
import {fail} from '../../core/errors.js';
import {uniformSampler} from '../../core/generator.js';
import {checkShape, showShape} from '../../core/shapes.js';
import type {Tensor} from '../../core/tensor.js';
import type {Tensor3D} from '../../core/types.js';
import type {PortInfo} from '../../graph/graph.js';
import {add, mul} from '../../ops/arithmetic.js';
import {tensor} from '../../ops/creation.js';
import {resizeBilinear} from '../../ops/image/resizing.js';
import {round} from '../../ops/math.js';
import {transpose} from '../../ops/movement.js';
import {sum} from '../../ops/reduction.js';
import {slice} from '../../ops/slicing.js';

/** What an input takes. A length of -1 is free. */
export interface Wanted {
  name: string;
  shape?: number[];
  dtype: DataType;
  range: number[];
  noiseRange: number[];
  axisNames?: string[];
}

function defaultRange({dtype, declaredType = ''}: PortInfo): number[] {
  if (dtype !== 'int32') return [0, 1];
  return declaredType === 'int8' ? [-128, 127] : [0, 255];
}

export function wantedBy(port: PortInfo, given?: number[]): Wanted {
  const {name, shape, dtype = 'float32', declaredType = '', axisNames} = port;
  const range = given ?? defaultRange(port);
  // Without a picture, wide integers that a file declares are ids, masks and counts, for all of which 1 is valid.
  const noiseRange = !given && /int(32|64)/.test(declaredType) ? [1, 1] : range;
  return {name, shape, dtype, range, noiseRange, axisNames};
}

/** The length that noise gets where the model leaves an image's height or width free. Other free lengths are 1. */
const FREE_IMAGE_LENGTH = 256;

/** The same values for the same seed, spread evenly over the range. */
export function noise({shape = [], dtype, noiseRange: [low, high], axisNames}: Wanted, seed: number): Tensor {
  // A decoder's first step has no past.
  const free = (axis: number): number =>
    /^past\w*$/.test(axisNames?.[axis] ?? '') ? 0 : shape.length === 4 && axis > 0 ? FREE_IMAGE_LENGTH : 1;
  const lengths = shape.map((length, axis) => (length >= 0 ? length : free(axis)));
  const size = checkShape(lengths);
  const draw = uniformSampler(seed);
  if (dtype === 'string')
    return tensor(
      Array.from({length: size}, () => draw().toString(36).slice(2, 8)),
      lengths,
      dtype,
    );
  const values = Float32Array.from({length: size}, () =>
    dtype === 'bool' ? Math.round(draw()) : low + (high - low) * draw(),
  );
  return tensor(values, lengths).cast(dtype);
}

function isChannelCount(length: number | undefined): boolean {
  return length === 1 || length === 3 || length === 4;
}

/** How an input holds an image, if it can. A free number of channels is 3, or 1 in `[batch, height, width]`. */
export function imageLayout({
  shape = [1, -1, -1, 3],
  dtype,
}: Wanted): {isPlanar: boolean; size: number[]; count: number; batch: number[]} | undefined {
  const [first, second, last] = shape.slice(-3);
  const batch = shape.slice(0, -3);
  if (shape.length < 3 || dtype === 'string' || batch.some((length) => Math.abs(length) !== 1))
    return undefined;
  batch.fill(1);
  if (isChannelCount(last) || (last < 0 && !isChannelCount(first)))
    return {isPlanar: false, size: [first, second], count: last < 0 ? 3 : last, batch};
  const count = shape.length === 3 ? Math.abs(first) : first;
  return isChannelCount(count) ? {isPlanar: true, size: [second, last], count, batch} : undefined;
}

const LUMINANCE = [0.299, 0.587, 0.114, 0];

/** RGBA pixels in an input's size, channels, layout, range and dtype. A free height or width stays the image's own. */
export function imageAsInput(pixels: Tensor3D, wanted: Wanted): Tensor {
  const {
    shape = [],
    dtype,
    range: [low, high],
  } = wanted;
  const layout = imageLayout(wanted) ?? fail(`an image does not fit ${dtype} ${showShape(shape)}.`);
  const {isPlanar, count, batch} = layout;
  const size = layout.size.map((length, axis) => (length < 0 ? pixels.shape[axis] : length));
  const resized = resizeBilinear(pixels.cast<Tensor3D>('float32'), size as [number, number], false, true);
  const channels =
    count === 1 ? sum(mul(resized, LUMINANCE), 2, true) : slice(resized, [0, 0, 0], [-1, -1, count]);
  const scaled = add(mul(isPlanar ? transpose(channels, [2, 0, 1]) : channels, (high - low) / 255), low);
  return (dtype === 'float32' ? scaled : round(scaled).cast(dtype)).reshape([...batch, ...scaled.shape]);
}
