import type {HostConfig} from '../../../core/kernel-forms.js';
import * as contracts from '../../../contracts/convolution.js';
import {convolutionWindow} from '../../../contracts/geometry/window.js';
import {implement} from '../forms.js';
import {addRowTimesMatrix, addScaledRow, transposeEach} from '../loops/products.js';
import {forEachTap, readImage, writeImage} from '../loops/windows.js';

function forward(contract: contracts.Convolution): HostConfig {
  return implement(contract, ({x, filter}, attrs, out) => {
    const window = convolutionWindow(x.shape, filter.shape, attrs);
    const {inChannels: ins, outChannels: outs} = window;
    const pixels = readImage(x, window);
    const sums = new Float64Array(out.values.length);
    forEachTap(window, (source, target, tap) =>
      addRowTimesMatrix(
        sums,
        target * outs,
        pixels,
        source * ins,
        filter.values,
        tap * ins * outs,
        ins,
        outs,
      ),
    );
    writeImage(out, window, sums);
  });
}

function backpropInput(contract: contracts.BackpropInput): HostConfig {
  return implement(contract, ({dy, filter}, attrs, out) => {
    const window = convolutionWindow(out.shape, filter.shape, attrs);
    const {inChannels: ins, outChannels: outs} = window;
    const flows = readImage(dy, window);
    const weights = transposeEach(filter.values, ins, outs);
    const sums = new Float64Array(out.values.length);
    forEachTap(window, (source, target, tap) =>
      addRowTimesMatrix(sums, source * ins, flows, target * outs, weights, tap * ins * outs, outs, ins),
    );
    writeImage(out, window, sums);
  });
}

function backpropFilter(contract: contracts.BackpropFilter): HostConfig {
  return implement(contract, ({x, dy}, attrs, out) => {
    const window = convolutionWindow(x.shape, out.shape, attrs);
    const {inChannels: ins, outChannels: outs} = window;
    const [pixels, flows] = [readImage(x, window), readImage(dy, window)];
    const sums = new Float64Array(out.values.length);
    forEachTap(window, (source, target, tap) => {
      for (let channel = 0; channel < ins; channel++) {
        addScaledRow(
          sums,
          (tap * ins + channel) * outs,
          pixels[source * ins + channel],
          flows,
          target * outs,
          outs,
        );
      }
    });
    out.values.set(sums);
  });
}

export const conv2DKernel = forward(contracts.Conv2D);
export const conv2DBackpropInputKernel = backpropInput(contracts.Conv2DBackpropInput);
export const conv2DBackpropFilterKernel = backpropFilter(contracts.Conv2DBackpropFilter);

export const conv3DKernel = forward(contracts.Conv3D);
export const conv3DBackpropInputV2Kernel = backpropInput(contracts.Conv3DBackpropInputV2);
export const conv3DBackpropFilterV2Kernel = backpropFilter(contracts.Conv3DBackpropFilterV2);
