import type {HostConfig, HostTensor} from '../../../core/kernel-forms.js';
import {sizeOf} from '../../../core/shapes.js';
import * as contracts from '../../../contracts/convolution.js';
import {dilationWindow, type WindowAttrs} from '../../../contracts/geometry/window.js';
import {implement} from '../forms.js';
import {forEachTap} from '../loops/windows.js';

/** For each output element, the largest sum and the indices of its two terms. */
function dilate(
  x: HostTensor,
  filter: HostTensor,
  attrs: WindowAttrs,
): {maxima: Float32Array; x: Int32Array; filter: Int32Array} {
  const window = dilationWindow(x.shape, filter.shape, attrs);
  const [channels, size] = [window.inChannels, sizeOf(window.outShape)];
  const best = {
    maxima: new Float32Array(size).fill(-Infinity),
    x: new Int32Array(size).fill(-1),
    filter: new Int32Array(size).fill(-1),
  };
  forEachTap(window, (source, target, tap) => {
    for (let channel = 0; channel < channels; channel++) {
      const [from, to, weight] = [
        source * channels + channel,
        target * channels + channel,
        tap * channels + channel,
      ];
      const value = Math.fround(x.values[from] + filter.values[weight]);
      if (value > best.maxima[to]) [best.maxima[to], best.x[to], best.filter[to]] = [value, from, weight];
    }
  });
  return best;
}

function backprop(contract: contracts.DilationBackprop, by: 'x' | 'filter'): HostConfig {
  return implement(contract, ({x, filter, dy}, attrs, out) =>
    dilate(x, filter, attrs)[by].forEach((winner, index) => {
      if (winner >= 0) out.values[winner] += dy.values[index];
    }),
  );
}

export const dilation2DKernel = implement(contracts.Dilation2D, ({x, filter}, attrs, out) =>
  out.values.set(dilate(x, filter, attrs).maxima),
);
export const dilation2DBackpropInputKernel = backprop(contracts.Dilation2DBackpropInput, 'x');
export const dilation2DBackpropFilterKernel = backprop(contracts.Dilation2DBackpropFilter, 'filter');
