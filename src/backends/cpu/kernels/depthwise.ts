// Output channel `c` of a depthwise convolution reads input channel `floor(c / multiplier)`.
import * as contracts from '../../../contracts/convolution.js';
import {depthwiseWindow, type Window} from '../../../contracts/geometry/window.js';
import {implement} from '../forms.js';
import {forEachTap, readImage, writeImage} from '../loops/windows.js';

/** For each output channel, the input channel that it reads. */
function sourceChannels({inChannels, outChannels}: Window): Int32Array {
  return Int32Array.from({length: outChannels}, (_, channel) => (channel * inChannels) / outChannels);
}

export const depthwiseConv2dNativeKernel = implement(
  contracts.DepthwiseConv2dNative,
  ({x, filter}, attrs, out) => {
    const window = depthwiseWindow(x.shape, filter.shape, attrs);
    const {inChannels: ins, outChannels: outs} = window;
    const [pixels, weights, reads] = [readImage(x, window), filter.values, sourceChannels(window)];
    const sums = new Float64Array(out.values.length);
    forEachTap(window, (source, target, tap) => {
      for (let c = 0; c < outs; c++)
        sums[target * outs + c] += pixels[source * ins + reads[c]] * weights[tap * outs + c];
    });
    writeImage(out, window, sums);
  },
);

export const depthwiseConv2dNativeBackpropInputKernel = implement(
  contracts.DepthwiseConv2dNativeBackpropInput,
  ({dy, filter}, attrs, out) => {
    const window = depthwiseWindow(out.shape, filter.shape, attrs);
    const {inChannels: ins, outChannels: outs} = window;
    const [flows, weights, reads] = [readImage(dy, window), filter.values, sourceChannels(window)];
    const sums = new Float64Array(out.values.length);
    forEachTap(window, (source, target, tap) => {
      for (let c = 0; c < outs; c++)
        sums[source * ins + reads[c]] += flows[target * outs + c] * weights[tap * outs + c];
    });
    writeImage(out, window, sums);
  },
);

export const depthwiseConv2dNativeBackpropFilterKernel = implement(
  contracts.DepthwiseConv2dNativeBackpropFilter,
  ({x, dy}, attrs, out) => {
    const window = depthwiseWindow(x.shape, out.shape, attrs);
    const {inChannels: ins, outChannels: outs} = window;
    const [pixels, flows, reads] = [readImage(x, window), readImage(dy, window), sourceChannels(window)];
    const sums = new Float64Array(out.values.length);
    forEachTap(window, (source, target, tap) => {
      for (let c = 0; c < outs; c++)
        sums[tap * outs + c] += pixels[source * ins + reads[c]] * flows[target * outs + c];
    });
    out.values.set(sums);
  },
);
