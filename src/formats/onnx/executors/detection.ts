// These run on the host, since their work depends on the boxes.
import {fail} from '../../../core/errors.js';
import {scoped} from '../../../core/scopes.js';
import {checkLimit, checkShape} from '../../../core/shapes.js';
import {type Tensor, tensorOf} from '../../../core/tensor.js';
import type {Tensor1D, Tensor2D} from '../../../core/types.js';
import {number, numbers, valuesOf} from '../../../graph/values.js';
import {nonMaxSuppression} from '../../../ops/image/suppression.js';
import {choose} from '../arguments.js';
import {eager, everyInput, isBefore, typed} from '../executor.js';
import {integers} from '../indices.js';

export const NonMaxSuppression = typed(
  'int64',
  eager(everyInput, ([boxes, scores, ...limits], {center_point_box}) => {
    const [most = 0, overlap = 0, least = -Infinity] = limits.map((each) => each && number(each));
    const [batch, classes, count] = scores.shape as number[];
    if (`${boxes.shape}` !== `${[batch, count, 4]}`)
      fail(`the boxes [${boxes.shape}] do not fit the scores [${scores.shape}].`);
    const toCorner = (value: number, at: number, all: Float32Array): number =>
      at % 4 < 2 ? value - all[at + 2] / 2 : all[at - 2] + value / 2;
    const [corners, values] = [
      center_point_box ? valuesOf(boxes).map(toCorner) : valuesOf(boxes),
      valuesOf(scores),
    ];
    const rowOf = <T extends Tensor>(all: Float32Array, row: number, shape: number[]): T =>
      tensorOf<T>(all.slice(row * checkShape(shape), (row + 1) * checkShape(shape)), shape, 'float32');
    const selected = Array.from({length: most > 0 && count > 0 ? batch * classes : 0}, (_, row) => {
      const image = Math.floor(row / classes);
      const suppress = (): number[] =>
        numbers(
          nonMaxSuppression(
            rowOf<Tensor2D>(corners, image, [count, 4]),
            rowOf<Tensor1D>(values, row, [count]),
            Math.min(most, count),
            overlap,
            least,
          ),
        );
      return scoped(suppress).map((box) => [image, row % classes, box]);
    }).flat();
    return integers(selected.flat(), [selected.length, 3]);
  }),
);

/** A place on an axis, and its weight. */
type Tap = [index: number, weight: number];

/** Fills `[regions, channels, ...bins]`. For each region, `prepare` gives the value of a bin from a channel's pixels. */
function poolRegions(
  x: Tensor,
  images: number[],
  [rows, columns]: number[],
  prepare: (region: number) => (pixels: Float32Array, row: number, column: number) => number,
): Tensor {
  const [batch, channels, height, width] = x.shape as number[];
  const [values, shape] = [valuesOf(x), [images.length, channels, rows, columns]];
  const pooled = new Float32Array(checkShape(shape));
  let at = 0;
  images.forEach((image, region) => {
    if (!(image >= 0 && image < batch)) fail(`the index ${image} is not one of a batch of ${batch} images.`);
    const pool = prepare(region);
    for (let plane = image * channels; plane < (image + 1) * channels; plane++) {
      const pixels = values.subarray(plane * height * width, (plane + 1) * height * width);
      for (let bin = 0; bin < rows * columns; bin++)
        pooled[at++] = pool(pixels, Math.floor(bin / columns), bin % columns);
    }
  });
  return tensorOf(pooled, shape, 'float32');
}

export const RoiAlign = eager(everyInput, ([x, regions, images], attrs, _, node) => {
  const {mode = 'avg', output_height = 1, output_width = 1, sampling_ratio, spatial_scale = 1} = attrs;
  const {
    coordinate_transformation_mode: transform = isBefore(node, 16) ? 'output_half_pixel' : 'half_pixel',
  } = attrs;
  const shift = choose('coordinate_transformation_mode', transform, {half_pixel: 0.5, output_half_pixel: 0});
  const isMean = choose('mode', mode, {avg: true, max: false});
  const [height, width] = x.shape.slice(2);
  const corners = numbers(regions).map((value) => Math.fround(value * spatial_scale) - shift);
  // For each bin of an axis, two taps for each of its samples.
  const binsOf = (from: number, to: number, bins: number, length: number): Tap[][] => {
    const step = Math.fround((shift ? to - from : Math.max(to - from, 1)) / bins);
    const samples = checkLimit(sampling_ratio || Math.max(Math.ceil(step), 0), 'samples in a bin', 4096);
    return Array.from({length: bins}, (__, bin) =>
      Array.from({length: samples}, (___, index): Tap[] => {
        const at = from + step * (bin + (index + 0.5) / samples);
        if (at < -1 || at > length)
          return [
            [0, 0],
            [0, 0],
          ];
        const inside = Math.min(Math.max(at, 0), length - 1);
        return [
          [Math.floor(inside), 1 - (inside % 1)],
          [Math.ceil(inside), inside % 1],
        ];
      }).flat(),
    );
  };
  return poolRegions(x, numbers(images), [output_height, output_width], (region) => {
    const [left, top, right, bottom] = corners.slice(4 * region, 4 * region + 4);
    const [down, across] = [
      binsOf(top, bottom, output_height, height),
      binsOf(left, right, output_width, width),
    ];
    return (pixels, row, column) => {
      const samples = (down[row].length * across[column].length) / 4;
      let result = isMean || samples === 0 ? 0 : -Infinity;
      for (const vertical of down[row]) {
        for (const horizontal of across[column]) {
          const term = pixels[vertical[0] * width + horizontal[0]] * vertical[1] * horizontal[1];
          result = isMean ? result + term / samples : Math.max(result, term);
        }
      }
      return result;
    };
  });
});

export const MaxRoiPool = eager(everyInput, ([x, regions], {pooled_shape, spatial_scale = 1}) => {
  const [height, width] = x.shape.slice(2);
  const given = numbers(regions);
  const rounded = (value: number): number =>
    Math.sign(value) * Math.round(Math.abs(Math.fround(value * spatial_scale)));
  const spanOf = (from: number, to: number, bin: number, bins: number, length: number): number[] => {
    const step = Math.fround(Math.max(to - from + 1, 1) / bins);
    const ends = [Math.floor(Math.fround(bin * step)), Math.ceil(Math.fround((bin + 1) * step))];
    return ends.map((end) => Math.min(Math.max(from + end, 0), length));
  };
  return poolRegions(
    x,
    given.filter((_, at) => at % 5 === 0),
    pooled_shape,
    (region) => {
      const [left, top, right, bottom] = given.slice(5 * region + 1, 5 * region + 5).map(rounded);
      return (pixels, row, column) => {
        const [first, last] = spanOf(top, bottom, row, pooled_shape[0], height);
        const [start, end] = spanOf(left, right, column, pooled_shape[1], width);
        let best = first < last && start < end ? -Infinity : 0;
        for (let line = first; line < last; line++)
          for (let at = start; at < end; at++) best = Math.max(best, pixels[line * width + at]);
        return best;
      };
    },
  );
});
