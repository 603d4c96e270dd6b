import type {Contract} from '../../../core/contract.js';
import type {HostConfig, HostTensor} from '../../../core/kernel-forms.js';
import {sizeOf} from '../../../core/shapes.js';
import {type PoolAttrs, poolWindow, type Window} from '../../../contracts/geometry/window.js';
import * as contracts from '../../../contracts/pooling.js';
import {generalPool} from '../../../ops/decompositions/general-pool.js';
import {implement, implementComposite} from '../forms.js';
import {addScaledRow} from '../loops/products.js';
import {forEachTap, readImage, writeImage} from '../loops/windows.js';

/** The maximum of each window and its flat index in the input, both with the channels last. */
function findMaxima(x: HostTensor, window: Window): {maxima: Float64Array; places: Int32Array} {
  const [channels, size, pixels] = [window.inChannels, sizeOf(window.outShape), readImage(x, window)];
  const maxima = new Float64Array(size).fill(contracts.lowestValue(x.dtype));
  const places = new Int32Array(size).fill(-1);
  forEachTap(window, (source, target) => {
    for (let from = source * channels, to = target * channels; to < (target + 1) * channels; from++, to++) {
      if (pixels[from] > maxima[to]) {
        maxima[to] = pixels[from];
        places[to] = from;
      }
    }
  });
  return {maxima, places};
}

/** For each output pixel, how many of its taps lie inside the input. */
function countTaps(window: Window): Int32Array {
  const counts = new Int32Array(window.batch * sizeOf(window.output));
  forEachTap(window, (_source, target) => counts[target]++);
  return counts;
}

function maximum(contract: contracts.Pooling): HostConfig {
  return implement(contract, ({x}, attrs, out) => {
    const window = poolWindow(x.shape, attrs);
    writeImage(out, window, findMaxima(x, window).maxima);
  });
}

function maximumGrad(contract: Contract<contracts.MaxPoolGradInputs, PoolAttrs>): HostConfig {
  return implement(contract, ({dy, input}, attrs, out) => {
    const window = poolWindow(input.shape, attrs);
    const [flows, sums] = [readImage(dy, window), new Float64Array(out.values.length)];
    findMaxima(input, window).places.forEach((place, index) => {
      if (place >= 0) sums[place] += flows[index];
    });
    writeImage(out, window, sums);
  });
}

function average(contract: contracts.Pooling): HostConfig {
  return implement(contract, ({x}, attrs, out) => {
    const window = poolWindow(x.shape, attrs);
    const [channels, pixels, counts] = [window.inChannels, readImage(x, window), countTaps(window)];
    const sums = new Float64Array(out.values.length);
    forEachTap(window, (source, target) =>
      addScaledRow(sums, target * channels, 1 / counts[target], pixels, source * channels, channels),
    );
    writeImage(out, window, sums);
  });
}

function averageGrad(contract: Contract<contracts.AvgPoolGradInputs, PoolAttrs>): HostConfig {
  return implement(contract, ({dy}, attrs, out) => {
    const window = poolWindow(out.shape, attrs);
    const [channels, flows, counts] = [window.inChannels, readImage(dy, window), countTaps(window)];
    const sums = new Float64Array(out.values.length);
    forEachTap(window, (source, target) =>
      addScaledRow(sums, source * channels, 1 / counts[target], flows, target * channels, channels),
    );
    writeImage(out, window, sums);
  });
}

export const maxPoolKernel = maximum(contracts.MaxPool);
export const maxPool3DKernel = maximum(contracts.MaxPool3D);
export const maxPoolGradKernel = maximumGrad(contracts.MaxPoolGrad);
export const maxPool3DGradKernel = maximumGrad(contracts.MaxPool3DGrad);

export const avgPoolKernel = average(contracts.AvgPool);
export const avgPool3DKernel = average(contracts.AvgPool3D);
export const avgPoolGradKernel = averageGrad(contracts.AvgPoolGrad);
export const avgPool3DGradKernel = averageGrad(contracts.AvgPool3DGrad);

export const maxPoolWithArgmaxKernel = implement(
  contracts.MaxPoolWithArgmax,
  ({x}, attrs, [out, indices]) => {
    const {maxima, places} = findMaxima(x, poolWindow(x.shape, attrs));
    const imageSize = sizeOf(x.shape.slice(1));
    out.values.set(maxima);
    indices.values.set(
      attrs.includeBatchInIndex ? places : places.map((place) => (place < 0 ? place : place % imageSize)),
    );
  },
);

export const poolKernel = implementComposite(contracts.Pool, generalPool);
