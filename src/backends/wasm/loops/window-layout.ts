// A window as the arguments of a routine.
import {type Window, withThreeAxes} from '../../../contracts/geometry/window.js';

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
