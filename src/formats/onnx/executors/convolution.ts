import {fail} from '../../../core/errors.js';
import {showShape, sizeOf} from '../../../core/shapes.js';
import type {Tensor} from '../../../core/tensor.js';
import {numbers} from '../../../graph/values.js';
import {add, mul} from '../../../ops/arithmetic.js';
import {conv2dTranspose, conv3dTranspose} from '../../../ops/convolution.js';
import {tensor} from '../../../ops/creation.js';
import {matMul} from '../../../ops/matmul.js';
import {transpose} from '../../../ops/movement.js';
import {pad} from '../../../ops/padding.js';
import {unsortedSegmentSum} from '../../../ops/segments.js';
import {slice, unstack} from '../../../ops/slicing.js';
import {along} from '../arguments.js';
import {convolve, kernelOf} from '../convolving.js';
import {type Executor, reading} from '../executor.js';
import {filtering, filterOf, toKernelLayout} from '../filters.js';
import {moveAxis} from '../layouts.js';
import {takingIntegers} from '../products.js';
import {linearTaps, sample, zeroOutside} from '../sampling.js';
import {windowTable} from '../window-table.js';
import {givenSlides, isSame, shareBefore, sliding, slidesOf, spanOf} from '../windows.js';

export const Conv = takingIntegers(
  filtering(([x, filter, bias], attrs, _, node) => convolve(x, filterOf(node, filter), bias, attrs)),
);

export const ConvTranspose = filtering(([x, stored, bias], attrs, _, node) => {
  const {auto_pad, group = 1, output_padding, output_shape} = attrs;
  const filter = filterOf(node, stored);
  const [outputs, inputs] = filter.shape.slice(-2);
  if (x.shape[1] !== inputs || inputs % group)
    fail(`the input ${showShape(x.shape)} must have ${inputs} channels, in ${group} groups.`);
  const slides = givenSlides(x.shape.slice(2), kernelOf(filter, attrs), attrs).map((slide, axis) => {
    const reached = (slide.length - 1) * slide.stride + spanOf(slide);
    const whole = reached + (output_padding?.[axis] ?? 0);
    const asked =
      output_shape?.at(axis + 2 - x.rank) ??
      (isSame(auto_pad) ? Math.min(slide.length * slide.stride, whole) : undefined);
    const before = asked === undefined ? slide.before : shareBefore(Math.max(0, whole - asked), auto_pad);
    const steps = asked ?? whole - before - slide.after;
    // What lies beyond the reach of the last window is zero.
    return {
      ...slide,
      before,
      after: Math.max(0, reached - before - steps),
      steps,
      beyond: Math.max(0, before + steps - reached),
    };
  });
  const y = sliding(x, slides, (image, {taps, strides, dilations, padding}) => {
    const lengths = slides.map(({steps, beyond}) => steps - beyond);
    const shape = [x.shape[0], ...(x.rank === 3 ? [1] : []), ...lengths, outputs * group] as never;
    const weights = filter.reshape([...taps, outputs, inputs]) as never;
    return x.rank === 5
      ? conv3dTranspose(image, weights, shape, strides as never, padding as never, dilations as never)
      : conv2dTranspose(image, weights, shape, strides, padding, undefined, dilations);
  });
  const full = slides.some(({beyond}) => beyond)
    ? pad(y, [[0, 0], [0, 0], ...slides.map(({beyond}) => [0, beyond])])
    : y;
  return bias ? add(full, along(bias, 1, full)) : full;
});

export const DeformConv: Executor = ([x, filter, offsets, bias, mask], attrs) => {
  const {group = 1, offset_group: parts = 1} = attrs;
  const [batch, channels, ...lengths] = x.shape as number[];
  const kernel = kernelOf(toKernelLayout(filter), attrs);
  const slides = slidesOf(lengths, kernel, attrs);
  const steps = slides.map((slide) => slide.steps);
  const [taps, windows, planes] = [sizeOf(kernel), sizeOf(steps), batch * parts];
  const shifts = unstack(offsets.reshape([planes, taps, lengths.length, windows]), 2);
  const axes = slides.map(({length, stride, dilation, before}, axis) => {
    const indexIn = (shape: number[], flat: number): number =>
      Math.floor(flat / sizeOf(shape.slice(axis + 1))) % shape[axis];
    const regular = new Float32Array(taps * windows).map(
      (_, at) =>
        indexIn(steps, at % windows) * stride - before + indexIn(kernel, Math.floor(at / windows)) * dilation,
    );
    return linearTaps(add(shifts[axis].reshape([planes, taps * windows]), tensor(regular))).map((tap) =>
      zeroOutside(tap, length),
    );
  });
  const sampled = sample(x.reshape([planes, channels / parts, ...lengths]), axes);
  const columns = mask ? mul(sampled, mask.reshape([planes, 1, taps * windows])) : sampled;
  const [outputs, depth] = [filter.shape[0], (channels / group) * taps];
  const y: Tensor = matMul(
    filter.reshape([group, outputs / group, depth]),
    columns.reshape([batch, group, depth, windows]),
  ).reshape([batch, outputs, ...steps]);
  return bias ? add(y, along(bias, 1, y)) : y;
};

export const Col2Im = reading([1, 2], ([columns, image, block], attrs) => {
  const lengths = numbers(image);
  const table = windowTable(slidesOf(lengths, numbers(block), attrs));
  const [windows, taps] = table.shape as number[];
  const [batch, channels] = [columns.shape[0], (columns.shape[1] as number) / taps];
  const rows = moveAxis(columns.reshape([batch * channels, taps * windows]), 0, 1);
  const sums = unsortedSegmentSum(rows, transpose(table).flatten(), sizeOf(lengths) + 1);
  return transpose(slice(sums, 0, sizeOf(lengths))).reshape([batch, channels, ...lengths]);
});
