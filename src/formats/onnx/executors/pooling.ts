import {sizeOf} from '../../../core/shapes.js';
import type {Tensor} from '../../../core/tensor.js';
import {pow} from '../../../ops/arithmetic.js';
import {zeros} from '../../../ops/filling.js';
import {tensorScatterUpdate} from '../../../ops/gathering.js';
import {abs} from '../../../ops/math.js';
import {pad} from '../../../ops/padding.js';
import {avgPool, maxPool} from '../../../ops/pooling.js';
import {max, mean, sum} from '../../../ops/reduction.js';
import {axesOf, listOf, wants} from '../arguments.js';
import type {Attributes} from '../attributes.js';
import {type Executor, reading, typed} from '../executor.js';
import {maximaOfWindows, meansOfWindows} from '../general-pools.js';
import {reduceWindows} from '../window-table.js';
import {givenSlides, type Slide, sliding, slidesOf, spanOf} from '../windows.js';

function poolSlides(x: Tensor, attrs: Attributes): Slide[] {
  return slidesOf(x.shape.slice(2), attrs.kernel_shape ?? [], attrs, Boolean(attrs.ceil_mode));
}

function fitsKernel(slides: Slide[]): boolean {
  return slides.length <= 2 && slides.every(({dilation}) => dilation === 1);
}

export const MaxPool = typed(
  ([type]) => [type, 'int64'],
  ([x], attrs, _, node) => {
    const {storage_order} = attrs;
    const slides = poolSlides(x, attrs);
    if (wants(node, 1) || !fitsKernel(slides))
      return maximaOfWindows(x, slides, wants(node, 1), Boolean(storage_order));
    return sliding(x, slides, (image, {taps, strides, padding}) => maxPool(image, taps, strides, padding));
  },
);

export const AveragePool: Executor = ([x], attrs) => {
  let slides = poolSlides(x, attrs);
  // Padding that counts becomes part of the input. What `ceil_mode` adds never counts.
  if (attrs.count_include_pad && slides.some(({before, after}) => before + after > 0)) {
    x = pad(x, [[0, 0], [0, 0], ...slides.map(({before, after}) => [before, after])]);
    slides = slides.map((slide, axis) => ({...slide, length: x.shape[axis + 2], before: 0, after: 0}));
  }
  if (!fitsKernel(slides)) return meansOfWindows(x, slides);
  return sliding(x, slides, (image, {taps, strides, padding}) => avgPool(image, taps, strides, padding));
};

export const LpPool: Executor = ([x], attrs) => {
  const {p = 2} = attrs;
  return pow(
    reduceWindows(pow(abs(x), p), poolSlides(x, attrs), 0, (windows) => sum(windows, 3)),
    1 / p,
  );
};

export const GlobalAveragePool: Executor = ([x]) => mean(x, axesOf(x, 2), true);
export const GlobalMaxPool: Executor = ([x]) => max(x, axesOf(x, 2), true);
export const GlobalLpPool: Executor = ([x], {p = 2}) => pow(sum(pow(abs(x), p), axesOf(x, 2), true), 1 / p);

export const MaxUnpool = reading([2], ([x, indices, given], attrs) => {
  const lengths = givenSlides(x.shape.slice(2), attrs.kernel_shape ?? [], attrs).map(
    (slide) => (slide.length - 1) * slide.stride + spanOf(slide) - slide.before - slide.after,
  );
  const shape = listOf(given) ?? [...x.shape.slice(0, 2), ...lengths];
  return tensorScatterUpdate(
    zeros([sizeOf(shape)], x.dtype),
    indices.reshape([x.size, 1]),
    x.flatten(),
  ).reshape(shape);
});
