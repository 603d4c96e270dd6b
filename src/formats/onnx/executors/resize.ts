import {fail} from '../../../core/errors.js';
import {parseAxes, showShape} from '../../../core/shapes.js';
import type {Tensor} from '../../../core/tensor.js';
import type {Tensor4D} from '../../../core/types.js';
import {gather} from '../../../ops/gathering.js';
import {resizeBilinear, resizeNearestNeighbor} from '../../../ops/image/resizing.js';
import {round} from '../../../ops/math.js';
import {choose, listOf} from '../arguments.js';
import type {Attributes} from '../attributes.js';
import {isBefore, reading} from '../executor.js';
import {integers} from '../indices.js';
import {channelsLast} from '../layouts.js';
import {coordinatesOf, extrapolate, interpolate, nearestIndices, type Stretch} from '../resizing.js';

const {fround} = Math;

function stretchesOf(x: Tensor, [roi, scales, sizes]: number[][], attrs: Attributes): Stretch[] {
  const axes = parseAxes(attrs.axes?.length ? attrs.axes : null, x.rank);
  const given = sizes.length > 0 ? sizes : scales;
  if (given.length !== axes.length || scales.some((scale) => !(scale > 0)))
    fail(
      `it needs a size or a positive scale for ${axes.length} axes of ${showShape(x.shape)}, but got ${showShape(given)}.`,
    );
  const ratios = sizes.map((size, at) => fround(size / x.shape[axes[at]]));
  const policies = {stretch: undefined, not_larger: Math.min(...ratios), not_smaller: Math.max(...ratios)};
  const common = choose('keep_aspect_ratio_policy', attrs.keep_aspect_ratio_policy ?? 'stretch', policies);
  return x.shape.map((length, axis) => {
    const at = axes.indexOf(axis);
    if (at < 0) return {length, resized: length, scale: 1, from: 0, to: 1};
    const scale = sizes.length > 0 ? (common ?? ratios[at]) : scales[at];
    const scaled = fround(scale * length);
    const resized = sizes.length === 0 ? Math.trunc(scaled) : common ? Math.round(scaled) : sizes[at];
    return {length, resized, scale, from: roi[at] ?? 0, to: roi[axes.length + at] ?? 1};
  });
}

/** The choices of `resizeBilinear`, which are `alignCorners` and `halfPixelCenters`, for the transforms that it has. */
const BILINEAR: Record<string, [boolean, boolean] | undefined> = {
  asymmetric: [false, false],
  align_corners: [true, false],
  half_pixel: [false, true],
  pytorch_half_pixel: [false, true],
};

function resize(x: Tensor, lists: (number[] | undefined)[], attrs: Attributes, isOld: boolean): Tensor {
  const {
    mode = 'nearest',
    coordinate_transformation_mode: transform = isOld ? 'asymmetric' : 'half_pixel',
    nearest_mode: rounding = isOld ? 'simple' : 'round_prefer_floor',
    cubic_coeff_a = -0.75,
    extrapolation_value = 0,
    antialias,
    exclude_outside,
  } = attrs;
  const isNearest = choose('mode', mode, {nearest: true, linear: false, cubic: false});
  const stretches = stretchesOf(
    x,
    lists.map((list) => list ?? []),
    attrs,
  );
  const crops = transform === 'tf_crop_and_resize';
  if (!crops && stretches.every(({length, resized}) => length === resized)) return x;
  const coordinates = stretches.map((axis) => coordinatesOf(axis, transform));
  const moves = stretches.map(
    ({length}, at) =>
      coordinates[at].length !== length || coordinates[at].some((place, index) => place !== index),
  );
  const isImage = x.rank === 4 && !moves[0] && !moves[1] && !crops && x.size > 0;
  const size = stretches.slice(2).map(({resized}) => resized) as [number, number];

  let y: Tensor;
  if (isNearest) {
    const indices = stretches.map((axis, at) => nearestIndices(coordinates[at], axis, rounding));
    const repeats = ({length, resized}: Stretch, at: number): boolean =>
      resized % length === 0 &&
      indices[at].every((index, output) => index === Math.floor((output * length) / resized));
    // Half pixels keep the kernel's own arithmetic away from the edges between pixels.
    if (isImage && stretches.every(repeats))
      return channelsLast(x, (image) => resizeNearestNeighbor(image as Tensor4D, size, false, true));
    y = indices.reduce((rows, picks, at) => (moves[at] ? gather(rows, integers(picks), at) : rows), x);
  } else {
    const options =
      isImage && mode === 'linear' && !antialias && Object.hasOwn(BILINEAR, transform) && BILINEAR[transform];
    const isExact = ({length, resized, scale}: Stretch): boolean =>
      resized > 1 && scale === fround(resized / length);
    y = x.cast('float32');
    if (options && stretches.slice(2).every(isExact))
      y = channelsLast(y, (image) => resizeBilinear(image as Tensor4D, size, ...options));
    else {
      const filtering = {mode, antialias, cubic_coeff_a, exclude_outside};
      y = stretches.reduce(
        (rows, axis, at) => (moves[at] ? interpolate(rows, at, coordinates[at], axis, filtering) : rows),
        y,
      );
    }
    y = (antialias && x.dtype === 'int32' ? round(y) : y).cast(x.dtype);
  }
  return crops
    ? stretches.reduce(
        (rows, axis, at) => extrapolate(rows, at, coordinates[at], axis, extrapolation_value),
        y,
      )
    : y;
}

export const Upsample = reading([1], ([x, scales], attrs) =>
  resize(x, [[], listOf(scales, attrs.scales), []], attrs, true),
);

export const Resize = reading([1, 2, 3], ([x, roi, scales, sizes], attrs, _, node) =>
  isBefore(node, 11)
    ? resize(x, [[], listOf(roi), []], attrs, true)
    : resize(x, [listOf(roi), listOf(scales), listOf(sizes)], attrs, false),
);
