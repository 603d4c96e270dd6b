// How ONNX's convolutions and pools slide.
import {fail} from '../../core/errors.js';
import {showShape} from '../../core/shapes.js';
import type {Tensor} from '../../core/tensor.js';
import type {ExplicitPadding, Pair} from '../../contracts/geometry/window.js';
import {choose} from './arguments.js';
import type {Attributes} from './attributes.js';
import {channelsLast} from './layouts.js';

/** A window along one spatial axis. */
export interface Slide {
  length: number;
  taps: number;
  stride: number;
  dilation: number;
  before: number;
  after: number;
  /** How far the last window reaches past the padding, under `ceil_mode`. */
  overhang: number;
  steps: number;
}

/** The part of some padding that goes before an axis. */
export function shareBefore(total: number, autoPad: string): number {
  return autoPad === 'SAME_UPPER' ? total >> 1 : total - (total >> 1);
}

/** Says whether `auto_pad` asks for a length that follows from the stride alone. */
export function isSame(autoPad: string): boolean {
  return choose('auto_pad', autoPad || 'NOTSET', {
    NOTSET: false,
    VALID: false,
    SAME_UPPER: true,
    SAME_LOWER: true,
  });
}

/** The attributes for each axis, with the padding as it is written. */
export function givenSlides(
  lengths: number[],
  kernel: number[],
  {strides, dilations, pads}: Attributes,
): Slide[] {
  const rank = lengths.length;
  const fits = (list: number[] | undefined, count: number, least: number): boolean =>
    !list?.length || (list.length === count && list.every((value) => value >= least));
  if (
    rank === 0 ||
    kernel.length !== rank ||
    ![kernel, strides, dilations].every((list) => fits(list, rank, 1)) ||
    !fits(pads, 2 * rank, 0)
  ) {
    fail(
      `a window of ${showShape(kernel)} does not fit the lengths ${showShape(lengths)} with ${JSON.stringify({strides, dilations, pads})}.`,
    );
  }
  return lengths.map((length, axis) => ({
    length,
    taps: kernel[axis],
    stride: strides?.[axis] ?? 1,
    dilation: dilations?.[axis] ?? 1,
    before: pads?.[axis] ?? 0,
    after: pads?.[rank + axis] ?? 0,
    overhang: 0,
    steps: 0,
  }));
}

export function spanOf({taps, dilation}: Slide): number {
  return (taps - 1) * dilation + 1;
}

export function slidesOf(lengths: number[], kernel: number[], attrs: Attributes, roundsUp = false): Slide[] {
  const {auto_pad} = attrs;
  return givenSlides(lengths, kernel, attrs).map((slide) => {
    const {length, stride} = slide;
    let {before, after} = slide;
    if (isSame(auto_pad)) {
      const total = Math.max(0, (Math.ceil(length / stride) - 1) * stride + spanOf(slide) - length);
      after = total - (before = shareBefore(total, auto_pad));
    } else if (auto_pad === 'VALID') before = after = 0;
    const room = length + before + after - spanOf(slide);
    let steps = Math[roundsUp ? 'ceil' : 'trunc'](room / stride) + 1;
    // No window starts in the padding after the input.
    if (roundsUp && (steps - 1) * stride >= length + before) steps--;
    if (steps < 0) fail(`a window of ${showShape(kernel)} is larger than the lengths ${showShape(lengths)}.`);
    return {...slide, before, after, steps, overhang: Math.max(0, (steps - 1) * stride - room)};
  });
}

/** Slides as Tenon's ops take them. The lists have two members, or three for a volume. */
export interface Sliding {
  taps: Pair;
  strides: Pair;
  dilations: Pair;
  padding: ExplicitPadding;
}

/** Applies an op of images or volumes with channels last. A sequence is an image of one row. */
export function sliding(x: Tensor, slides: Slide[], apply: (x: never, sliding: Sliding) => Tensor): Tensor {
  if (slides.length > 3) fail(`it takes at most 3 spatial axes, but the input is ${showShape(x.shape)}.`);
  const isRow = slides.length === 1;
  const each = <T>(read: (slide: Slide) => T, neutral: T): T[] => [
    ...(isRow ? [neutral] : []),
    ...slides.map(read),
  ];
  const options = {
    taps: each(({taps}) => taps, 1),
    strides: each(({stride}) => stride, 1),
    dilations: each(({dilation}) => dilation, 1),
    padding: [[0, 0], ...each(({before, after, overhang}) => [before, after + overhang], [0, 0]), [0, 0]],
  } as Sliding;
  return channelsLast(x, (input) => {
    if (!isRow) return apply(input as never, options);
    const y = apply(input.reshape([input.shape[0], 1, ...input.shape.slice(1)]) as never, options);
    return y.reshape([y.shape[0], ...y.shape.slice(2)]);
  });
}
