// What the routines over images share.
import {type Window, withThreeAxes} from '../../../kernels/geometry/window.js';
import {isEqual, isKnown, minus, modulo, plus} from '../code/dims.js';
import type {FunctionBuilder} from '../code/function-builder.js';
import type {Dim} from '../code/instructions.js';
import {LANES} from '../code/pointer.js';

/** The channel counts at which a pixel is less than a vector. */
export const FEW_CHANNELS = [1, 2, 3];

/** Emits the body once for each common value, which it then knows, and once for any other. */
export function forCommon(
  fn: FunctionBuilder,
  value: Dim,
  common: number[],
  body: (value: Dim) => void,
): void {
  if (isKnown(value) || common.length === 0) return body(value);
  fn.when(
    isEqual(value, common[0]),
    () => body(common[0]),
    () => forCommon(fn, value, common.slice(1), body),
  );
}

/** Covers `count` elements with blocks of `width` whole vectors, and the rest with single ones. `offsets` are the vectors' places. */
export function forBlocks(
  fn: FunctionBuilder,
  count: Dim,
  width: number,
  body: (first: Dim, offsets: number[], lanes: Dim) => void,
): void {
  const rest = fn.let(modulo(count, width * LANES));
  const whole = fn.let(minus(count, rest));
  const offsets = Array.from({length: width}, (_, vector) => vector * LANES);
  fn.range(0, whole, width * LANES, (first) => body(first, offsets, LANES));
  fn.vectors(rest, (first, lanes) => body(fn.let(plus(whole, first)), [0], lanes));
}

/** One spatial axis of a window. */
export type Axis = Record<'input' | 'output' | 'filter' | 'stride' | 'dilation' | 'before', number>;

/** A window over images with their channels last. It always has three axes. */
export type Layout = {images: number; channels: number; axes: Axis[]};

/** The layout of a window that treats each channel alone, to which channels that come first are images of one. */
export function layoutOf(window: Window): Layout {
  const {batch, inChannels, channelsFirst, input, output, filter, strides, dilations, padBefore} =
    withThreeAxes(window);
  return {
    images: channelsFirst ? batch * inChannels : batch,
    channels: channelsFirst ? 1 : inChannels,
    axes: input.map((length, axis) => ({
      input: length,
      output: output[axis],
      filter: filter[axis],
      stride: strides[axis],
      dilation: dilations[axis],
      before: padBefore[axis],
    })),
  };
}
