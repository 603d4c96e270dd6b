import type {Shortcut} from '../launch.js';
import {convolveDepthwise} from '../loops/depthwise.js';

/** A convolution with a group for each input channel is a depthwise one, and its filter lies in the same order. */
export const depthwiseShortcut: Shortcut = {
  convolution(launcher, x, filter, window, out, isTransposed) {
    const {groups, inChannels, outChannels} = window;
    if (
      isTransposed ||
      groups === 1 ||
      groups !== inChannels ||
      window.filter.length !== 2 ||
      outChannels === 0
    )
      return false;
    const shape = [...window.filter, inChannels, outChannels / groups];
    convolveDepthwise(launcher, x, {...filter, shape}, {...window, channelsFirst: false}, out);
    return true;
  },
};
