// Resize works one axis at a time. Where each output lies in the input is worked out on the host, in float32 as ONNX
// Runtime does, since a tie decides which pixel is nearest.
import {checkLimit} from '../../core/shapes.js';
import type {Tensor} from '../../core/tensor.js';
import {add, mul} from '../../ops/arithmetic.js';
import {tensor} from '../../ops/creation.js';
import {gather} from '../../ops/gathering.js';
import {where} from '../../ops/logic.js';
import {along, choose} from './arguments.js';
import type {Attributes} from './attributes.js';
import {integers} from './indices.js';

const {fround} = Math;

/** One axis of a resize. `from` and `to` are the ends of the region of interest. */
export interface Stretch {
  length: number;
  resized: number;
  scale: number;
  from: number;
  to: number;
}

const halfPixel = (at: number, {scale}: Stretch): number => fround((at + 0.5) / scale) - 0.5;

const TRANSFORMS: Record<string, (at: number, axis: Stretch) => number> = {
  half_pixel: halfPixel,
  half_pixel_symmetric: (at, axis) =>
    (axis.length / 2) * (1 - fround(axis.resized / fround(axis.scale * axis.length))) +
    ((at + 0.5) / axis.scale - 0.5),
  pytorch_half_pixel: (at, axis) => (axis.resized > 1 ? halfPixel(at, axis) : 0),
  align_corners: (at, {length, resized}) => (resized > 1 ? (at * (length - 1)) / (resized - 1) : 0),
  asymmetric: (at, {scale}) => at / scale,
  tf_half_pixel_for_nn: (at, {scale}) => (at + 0.5) / scale,
  tf_crop_and_resize: (at, {length, resized, from, to}) =>
    resized > 1
      ? fround(from * (length - 1)) +
        fround(fround(fround(at * fround(to - from)) * (length - 1)) / (resized - 1))
      : 0.5 * fround(from + to) * (length - 1),
};

/** Where in the input each output of an axis lies. */
export function coordinatesOf(axis: Stretch, transform: string): number[] {
  const locate = choose('coordinate_transformation_mode', transform, TRANSFORMS);
  const stays = axis.scale === 1 && transform !== 'tf_crop_and_resize';
  return Array.from({length: checkLimit(axis.resized, 'pixels')}, (_, at) =>
    stays ? at : fround(locate(at, axis)),
  );
}

const ROUNDINGS: Record<string, (at: number, axis: Stretch) => number> = {
  round_prefer_floor: (at) => Math.ceil(at - 0.5),
  round_prefer_ceil: (at) => Math.floor(at + 0.5),
  floor: Math.floor,
  ceil: Math.ceil,
  // That of Upsample and of opset 10.
  simple: (at, {scale}) => (scale < 1 ? Math.ceil(at) : Math.floor(at)),
};

function inside(index: number, {length}: Stretch): number {
  return Math.min(Math.max(index, 0), length - 1);
}

export function nearestIndices(coordinates: number[], axis: Stretch, rounding: string): number[] {
  const nearest = choose('nearest_mode', rounding, ROUNDINGS);
  return coordinates.map((at) => inside(nearest(at, axis), axis));
}

export type Filtering = Pick<Attributes, 'mode' | 'antialias' | 'cubic_coeff_a' | 'exclude_outside'>;

/** The weighted sum of the pixels about each coordinate. */
export function interpolate(
  x: Tensor,
  at: number,
  coordinates: number[],
  axis: Stretch,
  filtering: Filtering,
): Tensor {
  const {mode, antialias, cubic_coeff_a: a, exclude_outside} = filtering;
  const weigh = (d: number): number =>
    mode === 'linear'
      ? Math.max(0, 1 - d)
      : d <= 1
        ? ((a + 2) * d - a - 3) * d * d + 1
        : d < 2
          ? (((d - 5) * d + 8) * d - 4) * a
          : 0;
  // Against aliasing, the filter widens as the image shrinks.
  const narrowing = antialias ? Math.min(axis.scale, 1) : 1;
  const reach = Math.ceil((mode === 'linear' ? 1 : 2) / narrowing);
  const taps = Array.from({length: 2 * reach}, (_, tap) => {
    const indices = coordinates.map((each) => Math.floor(each) - reach + 1 + tap);
    const weights = indices.map((index, output) =>
      exclude_outside && index !== inside(index, axis)
        ? 0
        : weigh(Math.abs(index - coordinates[output]) * narrowing),
    );
    return {indices, weights};
  });
  const totals = coordinates.map(
    (_, output) => taps.reduce((sum, {weights}) => sum + weights[output], 0) || 1,
  );
  return taps
    .map(({indices, weights}) =>
      mul(
        gather(x, integers(indices.map((index) => inside(index, axis))), at),
        along(tensor(weights.map((weight, output) => weight / totals[output])), at, x),
      ),
    )
    .reduce((sum, term) => add(sum, term));
}

/** Puts a value where the coordinates lie outside the input. */
export function extrapolate(
  y: Tensor,
  at: number,
  coordinates: number[],
  axis: Stretch,
  value: number,
): Tensor {
  const isInside = coordinates.map((each) => each === inside(each, axis));
  return isInside.every(Boolean) ? y : where(along(tensor(isInside), at, y), y, tensor(value, [], y.dtype));
}
