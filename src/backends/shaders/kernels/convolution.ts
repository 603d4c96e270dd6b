import type {KernelConfig} from '../../../core/kernel-registry.js';
import {mul} from '../../../formulas/expression.js';
import * as contracts from '../../../contracts/convolution.js';
import {convolutionWindow, depthwiseWindow} from '../../../contracts/geometry/window.js';
import {implement, withEpilogue} from '../forms.js';
import {reshaped, temporary} from '../operand.js';
import {sumOverPixels} from '../routines/filter-gradient.js';
import {sumFold} from '../routines/folds.js';
import {
  convolve,
  convolveBackward,
  convolveDepthwise,
  repeatChannels,
  slideChannels,
} from '../routines/products.js';
import {reduce} from '../routines/reduce.js';
import {readImage, writeImage} from '../routines/window.js';

function backpropFilter(contract: contracts.BackpropFilter): KernelConfig {
  return implement(contract, ({x, dy}, attrs, out) => {
    const window = convolutionWindow(x.shape, out.shape, attrs);
    const {inChannels, outChannels, groups} = window;
    const work = {name: 'filter gradient', run: outChannels / groups, window, depth: inChannels / groups};
    const operands = {x: readImage(x, window), dy: readImage(dy, window)};
    sumOverPixels(out, work, operands, ({x, dy}, input, output) => mul(x.element(input), dy.load(output)));
  });
}

export const conv2DKernel = withEpilogue(implement(contracts.Conv2D, convolve));
export const conv2DBackpropInputKernel = withEpilogue(
  implement(contracts.Conv2DBackpropInput, convolveBackward),
);
export const conv2DBackpropFilterKernel = backpropFilter(contracts.Conv2DBackpropFilter);

export const conv3DKernel = withEpilogue(implement(contracts.Conv3D, convolve));
export const conv3DBackpropInputV2Kernel = withEpilogue(
  implement(contracts.Conv3DBackpropInputV2, convolveBackward),
);
export const conv3DBackpropFilterV2Kernel = backpropFilter(contracts.Conv3DBackpropFilterV2);

export const depthwiseConv2dNativeKernel = withEpilogue(
  implement(contracts.DepthwiseConv2dNative, convolveDepthwise),
);

export const depthwiseConv2dNativeBackpropInputKernel = implement(
  contracts.DepthwiseConv2dNativeBackpropInput,
  ({dy, filter}, attrs, out) => {
    const window = depthwiseWindow(out.shape, filter.shape, attrs);
    const multiplier = filter.shape[3];
    writeImage(out, window, (image) => {
      const flows =
        multiplier === 1 ? image : temporary([image.block.size / window.inChannels, window.outChannels]);
      slideChannels(readImage(dy, window), filter, {...window, channelsFirst: false}, true, flows);
      if (multiplier !== 1) reduce(reshaped(flows, [image.block.size, multiplier]), 1, sumFold, image);
    });
  },
);

export const depthwiseConv2dNativeBackpropFilterKernel = implement(
  contracts.DepthwiseConv2dNativeBackpropFilter,
  ({x, dy}, attrs, out) => {
    const window = depthwiseWindow(x.shape, out.shape, attrs);
    const operands = {x: repeatChannels(readImage(x, window), window.outChannels), dy: readImage(dy, window)};
    const work = {name: 'depthwise filter gradient', run: window.outChannels, window};
    sumOverPixels(out, work, operands, ({x, dy}, input, output) => mul(x.load(input), dy.load(output)));
  },
);
