import {fail} from '../../../core/errors.js';
import {checkShape, showShape} from '../../../core/shapes.js';
import type {Tensor} from '../../../core/tensor.js';
import type {Tensor4D} from '../../../core/types.js';
import {mul} from '../../../ops/arithmetic.js';
import {tensor} from '../../../ops/creation.js';
import {gather} from '../../../ops/gathering.js';
import {resizeBilinear, resizeNearestNeighbor} from '../../../ops/image/resizing.js';
import {sum} from '../../../ops/reduction.js';
import {numbers} from '../../../graph/values.js';
import {reading} from '../executor.js';

type Size = [number, number];

export const ResizeBilinear = reading([1], ([images, size], {align_corners, half_pixel_centers}) =>
  resizeBilinear(images as Tensor4D, numbers(size) as Size, align_corners, half_pixel_centers),
);

export const ResizeNearestNeighbor = reading([1], ([images, size], {align_corners, half_pixel_centers}) =>
  resizeNearestNeighbor(images as Tensor4D, numbers(size) as Size, align_corners, half_pixel_centers),
);

/** The weights of the pixels from `first` on. One past an edge stands for the pixel at that edge. */
type Taps = {first: number; weights: number[]};

const {fround} = Math;

/** Resamples the height and then the width. The weights of each new pixel are scaled to a sum of 1. */
function resample(
  images: Tensor,
  size: Tensor,
  tapsOf: (pixel: number, lengths: Size, axis: number) => Taps,
): Tensor {
  const lengths = numbers(size);
  if (
    images.rank !== 4 ||
    lengths.length !== 2 ||
    ![...lengths, ...images.shape.slice(1, 3)].every((length) => length > 0)
  )
    fail(`the images ${showShape(images.shape)} cannot be resized to ${showShape(lengths)}.`);
  checkShape(images.shape.toSpliced(1, 2, ...lengths));
  return lengths.reduce((x, length, axis) => {
    const old = images.shape[axis + 1];
    const pixels = Array.from({length}, (_, pixel) => tapsOf(pixel, [old, length], axis));
    const shape = [length, pixels.reduce((most, {weights}) => Math.max(most, weights.length), 1)];
    const [sources, factors] = [new Int32Array(checkShape(shape)), new Float32Array(checkShape(shape))];
    pixels.forEach(({first, weights}, pixel) => {
      const total = weights.reduce((a, b) => a + b, 0) || 1;
      for (let tap = 0; tap < shape[1]; tap++) {
        sources[pixel * shape[1] + tap] = Math.max(
          0,
          Math.min(first + Math.min(tap, weights.length - 1), old - 1),
        );
        factors[pixel * shape[1] + tap] = (weights[tap] ?? 0) / total;
      }
    });
    const taps = gather(x, tensor(sources, shape, 'int32'), axis + 1);
    return sum(mul(taps, tensor(factors, axis === 0 ? [...shape, 1, 1] : [...shape, 1])), axis + 2);
  }, images.cast('float32'));
}

function stepOf([old, length]: Size, alignsCorners: boolean): number {
  return fround(alignsCorners && length > 1 ? (old - 1) / (length - 1) : old / length);
}

/** Keys's cubic, whose slope at 1 is `a`. */
function cubic(x: number, a = -0.5): number {
  return x >= 2 ? 0 : x >= 1 ? a * (((x - 5) * x + 8) * x - 4) : ((a + 2) * x - (a + 3)) * x * x + 1;
}

/** TensorFlow's weights come from a table of 1,024 steps. Between centres it has another cubic, and reads nothing past an edge. */
export const ResizeBicubic = reading(
  [1],
  ([images, size], {align_corners, half_pixel_centers: isCentred}) => {
    if (align_corners && isCentred) fail('align_corners and half_pixel_centers cannot both be set.');
    return resample(images, size, (pixel, lengths) => {
      const step = stepOf(lengths, align_corners);
      const place = isCentred ? fround(fround((pixel + 0.5) * step) - 0.5) : fround(pixel * step);
      const first = Math.floor(place) - 1;
      const steps = (place - first) * 1024;
      const offset = (steps % 1 === 0.5 ? 2 * Math.round(steps / 2) : Math.round(steps)) / 1024;
      const weights = [0, 1, 2, 3].map((tap) =>
        isCentred && (first + tap < 0 || first + tap >= lengths[0])
          ? 0
          : cubic(Math.abs(tap - offset), isCentred ? -0.5 : -0.75),
      );
      return {first, weights};
    });
  },
);

export const ResizeArea = reading([1], ([images, size], {align_corners}) =>
  resample(images, size, (pixel, lengths) => {
    const [start, end] = [pixel, pixel + 1].map((edge) => fround(edge * stepOf(lengths, align_corners)));
    const first = Math.floor(start);
    const overlap = (_: unknown, tap: number): number =>
      Math.min(end, first + tap + 1) - Math.max(start, first + tap);
    return {first, weights: Array.from({length: Math.ceil(end) - first}, overlap)};
  }),
);

function lanczos(x: number, radius: number): number {
  const angle = Math.PI * x;
  return x <= 1e-3 ? 1 : (radius * Math.sin(angle) * Math.sin(angle / radius)) / (angle * angle);
}

/** Each kernel's radius, and its value at a distance up to that. */
const KERNELS: Record<string, [number, (x: number, radius: number) => number]> = {
  lanczos1: [1, lanczos],
  lanczos3: [3, lanczos],
  lanczos5: [5, lanczos],
  gaussian: [1.5, (x) => (x < 1.5 ? Math.exp(-2 * x * x) : 0)],
  box: [1, (x) => (x < 0.5 ? 1 : x === 0.5 ? 0.5 : 0)],
  triangle: [1, (x) => 1 - x],
  keyscubic: [2, (x) => cubic(x)],
  mitchellcubic: [
    2,
    (x) => (x >= 1 ? (((-7 / 18) * x + 2) * x - 10 / 3) * x + 16 / 9 : ((7 / 6) * x - 2) * x * x + 8 / 9),
  ],
};

export const ScaleAndTranslate = reading([1, 2, 3], ([images, size, scale, translation], attrs) => {
  const {kernel_type = 'lanczos3', antialias = true} = attrs;
  if (!Object.hasOwn(KERNELS, kernel_type.toLowerCase()))
    fail(`its attribute kernel_type=${kernel_type} is not supported.`);
  const [radius, kernel] = KERNELS[kernel_type.toLowerCase()];
  const [scales, shifts] = [numbers(scale), numbers(translation)];
  if (!(scales[0] > 0 && scales[1] > 0)) fail(`the scales must be above 0, but are ${scales}.`);
  return resample(images, size, (pixel, [old], axis) => {
    const step = fround(1 / scales[axis]);
    const width = antialias ? Math.max(step, 1) : 1;
    const centre = fround(fround((pixel + 0.5) * step) - fround(step * shifts[axis]));
    if (!(centre >= 0 && centre <= old)) return {first: 0, weights: []};
    const first = Math.max(0, Math.ceil(centre - radius * width - 0.5));
    const last = Math.min(old - 1, Math.floor(centre + radius * width - 0.5));
    const weigh = (_: unknown, tap: number): number =>
      kernel(fround(Math.abs(first + tap + 0.5 - centre) * fround(1 / width)), radius);
    return {first, weights: Array.from({length: last - first + 1}, weigh)};
  });
});
