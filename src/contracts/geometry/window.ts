// How a window slides over two or three spatial axes, for convolutions, pools and dilation.
import {fail} from '../../core/errors.js';
import {showShape} from '../../core/shapes.js';

export type Pair = [number, number];
export type Triple = [number, number, number];

/** The padding before and after each of the four axes of the input, in the order of its data format. */
export type ExplicitPadding = [Pair, Pair, Pair, Pair];
export type Padding = 'valid' | 'same' | number | ExplicitPadding;
export type RoundingMode = 'floor' | 'round' | 'ceil';
export type DataFormat = 'NHWC' | 'NCHW' | 'NDHWC' | 'NCDHW';

/** The attributes that all sliding kernels share. A number stands for the same value on each spatial axis. */
export type WindowAttrs = {
  strides: number | number[];
  pad: Padding;
  dataFormat?: DataFormat;
  dilations?: number | number[];
  dimRoundingMode?: RoundingMode;
};

/**
 * The arrays have one entry for each spatial axis. On an axis, tap `t` of output `o` reads the input at
 * `o * stride - padBefore + t * dilation`. A backward kernel has the window of its forward one, so `input`
 * always means `x`, and `output` means `y` or `dy`.
 */
export interface Window {
  batch: number;
  inChannels: number;
  outChannels: number;
  /** A convolution's channels are cut into this many runs, and each run of outputs reads its own run of inputs. */
  groups: number;
  channelsFirst: boolean;
  input: number[];
  output: number[];
  filter: number[];
  strides: number[];
  dilations: number[];
  padBefore: number[];
  /** How far the last window reaches past the input. */
  padAfter: number[];
  inShape: number[];
  outShape: number[];
}

/** Beyond these, a window is surely a mistake, and would overflow coordinates or take forever over nothing. */
const MAX_REACH = 2 ** 24;
const MAX_IDLE_TAPS = 4096;

function repeated<T>(value: T, rank: number): T[] {
  return rank === 2 ? [value, value] : [value, value, value];
}

function isStep(value: number): boolean {
  return Number.isInteger(value) && value > 0 && value <= MAX_REACH;
}

function isPair(pair: unknown): pair is number[] {
  return (
    Array.isArray(pair) && pair.length === 2 && pair.every((side) => Number.isInteger(side) && side >= 0)
  );
}

/** A number or a list as one positive whole number for each spatial axis. */
export function perAxis(value: number | number[], rank: number, name: string): number[] {
  const list = Array.isArray(value) ? value : repeated(value, rank);
  if (list.length !== rank || !list.every(isStep)) {
    fail(
      `the ${name} must be a whole number from 1 to ${MAX_REACH}, or ${rank} of them, but got ${JSON.stringify(value)}.`,
    );
  }
  return list;
}

/** Says whether a data format has the channels before the spatial axes. */
export function isChannelsFirst(dataFormat: string | undefined, rank: number): boolean {
  const last = rank === 2 ? 'NHWC' : 'NDHWC';
  const first = rank === 2 ? 'NCHW' : 'NCDHW';
  if (dataFormat != null && dataFormat !== last && dataFormat !== first) {
    fail(`the data format must be '${last}' or '${first}', but got '${dataFormat}'.`);
  }
  return dataFormat === first;
}

/** Refuses a rounding mode beside a padding that leaves nothing to round. */
export function checkRounding(pad: Padding, mode: RoundingMode | undefined): void {
  if (mode == null) return;
  if (!['floor', 'round', 'ceil'].includes(mode)) {
    fail(`dimRoundingMode must be 'floor', 'round' or 'ceil', but got '${mode}'.`);
  }
  if (![pad].flat(2).every(Number.isInteger)) {
    fail(`with dimRoundingMode '${mode}' the padding must be whole numbers, but got ${JSON.stringify(pad)}.`);
  }
}

/** The padding before and after each spatial axis, for any padding but 'same'. */
export function givenPadding(pad: Padding, rank: number, channelsFirst: boolean): number[][] {
  const amount = pad === 'valid' ? 0 : pad;
  const first = channelsFirst ? 2 : 1;
  const pairs: unknown[] = Array.isArray(amount)
    ? amount.slice(first, first + rank)
    : repeated([amount, amount], rank);
  if (pairs.length === rank && pairs.every(isPair)) return pairs;
  return fail(
    `the padding must be 'valid', 'same', a whole number or a pair of them for each axis, but got ${JSON.stringify(pad)}.`,
  );
}

/** The window of a filter of spatial size `filter` over a tensor of `inShape`, which by default keeps its channels. */
export function slideWindow(
  inShape: number[],
  filter: number[],
  attrs: WindowAttrs,
  outChannels?: number,
): Window {
  const rank = filter.length;
  if (inShape.length !== rank + 2) {
    fail(`the input must have rank ${rank + 2}, but its shape is ${showShape(inShape)}.`);
  }
  perAxis(filter, rank, 'size of the filter');
  checkRounding(attrs.pad, attrs.dimRoundingMode);
  const channelsFirst = isChannelsFirst(attrs.dataFormat, rank);
  const strides = perAxis(attrs.strides, rank, 'strides');
  const dilations = perAxis(attrs.dilations ?? 1, rank, 'dilations');
  const given = attrs.pad === 'same' ? undefined : givenPadding(attrs.pad, rank, channelsFirst);
  const input = channelsFirst ? inShape.slice(2) : inShape.slice(1, -1);
  const [output, padBefore, padAfter]: number[][] = [[], [], []];
  input.forEach((length, axis) => {
    const span = (filter[axis] - 1) * dilations[axis] + 1;
    const steps = given
      ? Math[attrs.dimRoundingMode ?? 'trunc'](
          (length + given[axis][0] + given[axis][1] - span) / strides[axis] + 1,
        )
      : Math.ceil(length / strides[axis]);
    const padding = given ? given[axis][0] + given[axis][1] : span - length;
    if (steps < 0 || padding > MAX_REACH || filter[axis] > 2 * length + MAX_IDLE_TAPS) {
      fail(
        `a filter of size ${showShape(filter)} with dilations ${showShape(dilations)} does not fit ` +
          `the input ${showShape(inShape)} with padding ${JSON.stringify(attrs.pad)}.`,
      );
    }
    const overhang = Math.max(0, (steps - 1) * strides[axis] + span - length);
    output[axis] = Math.max(0, steps);
    padBefore[axis] = given ? given[axis][0] : overhang >> 1;
    padAfter[axis] = Math.max(0, overhang - padBefore[axis]);
  });
  const [batch, inChannels] = [inShape[0], inShape[channelsFirst ? 1 : rank + 1]];
  outChannels ??= inChannels;
  const outShape = channelsFirst ? [batch, outChannels, ...output] : [batch, ...output, outChannels];
  return {
    batch,
    inChannels,
    outChannels,
    groups: 1,
    channelsFirst,
    input,
    output,
    filter,
    strides,
    dilations,
    padBefore,
    padAfter,
    inShape,
    outShape,
  };
}

function filteredWindow(
  inShape: number[],
  filterShape: number[],
  attrs: WindowAttrs,
  rank: number,
  filterRank: number,
  outChannels: number,
  takesGroups = false,
): Window {
  if (filterShape.length !== filterRank) {
    fail(`the filter must have rank ${filterRank}, but its shape is ${showShape(filterShape)}.`);
  }
  const window = slideWindow(inShape, filterShape.slice(0, rank), attrs, outChannels);
  const [given, expected] = [window.inChannels, filterShape[rank]];
  if (given === expected) return window;
  const groups = given / expected;
  const shapes = `(input ${showShape(inShape)}, filter ${showShape(filterShape)})`;
  if (!takesGroups || !isStep(groups))
    fail(`the input has ${given} channels but the filter expects ${expected} ${shapes}.`);
  if (outChannels % groups) {
    fail(
      `the input has ${given} channels but the filter expects ${expected}, ` +
        `and its ${outChannels} outputs cannot be cut into ${groups} groups ${shapes}.`,
    );
  }
  return {...window, groups};
}

/** The window of a convolution, whose filter is `[...spatial, inChannels / groups, outChannels]`. */
export function convolutionWindow(
  inShape: number[],
  filterShape: number[],
  attrs: WindowAttrs,
  rank = inShape.length - 2,
): Window {
  return filteredWindow(inShape, filterShape, attrs, rank, rank + 2, filterShape[rank + 1], true);
}

/** The window of a depthwise convolution, whose filter is `[height, width, inChannels, multiplier]`. */
export function depthwiseWindow(inShape: number[], filterShape: number[], attrs: WindowAttrs): Window {
  return filteredWindow(inShape, filterShape, attrs, 2, 4, filterShape[2] * filterShape[3]);
}

/** The window of a greyscale dilation, whose filter is `[height, width, channels]`. Channels are always last. */
export function dilationWindow(inShape: number[], filterShape: number[], attrs: WindowAttrs): Window {
  if (isChannelsFirst(attrs.dataFormat, 2)) fail(`the data format must be 'NHWC', but got 'NCHW'.`);
  return filteredWindow(inShape, filterShape, attrs, 2, 3, filterShape[2]);
}

/** Pools have no dilations, and those of two axes always have their channels last. */
export type PoolAttrs = Omit<WindowAttrs, 'dilations'> & {filterSize: number | number[]};

/** The window of a pool. */
export function poolWindow(inShape: number[], attrs: PoolAttrs, rank = inShape.length - 2): Window {
  const {filterSize, strides, pad, dimRoundingMode} = attrs;
  const dataFormat = rank === 3 ? attrs.dataFormat : undefined;
  return slideWindow(inShape, perAxis(filterSize, rank, 'filter size'), {
    strides,
    pad,
    dimRoundingMode,
    dataFormat,
  });
}

/** The same window with three spatial axes, so that one loop serves both ranks. The shapes stay as they are. */
export function withThreeAxes(window: Window): Window {
  if (window.input.length === 3) return window;
  return {
    ...window,
    input: [1, ...window.input],
    output: [1, ...window.output],
    filter: [1, ...window.filter],
    strides: [1, ...window.strides],
    dilations: [1, ...window.dilations],
    padBefore: [0, ...window.padBefore],
    padAfter: [0, ...window.padAfter],
  };
}

/** Says whether a number, or each of a list, is 1. */
export function isAllOnes(values: number | number[]): boolean {
  return Array.isArray(values) ? values.every((value) => value === 1) : values === 1;
}

/** Refuses strides beside dilations, as TensorFlow's pools do. */
export function checkStridesOrDilations(strides: number | number[], dilations: number | number[]): void {
  if (!isAllOnes(strides) && !isAllOnes(dilations)) {
    fail(`either the strides or the dilations must be 1, but they are ${strides} and ${dilations}.`);
  }
}
