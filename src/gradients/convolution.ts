// A convolution and its two backward kernels are one trilinear form, so the three differentiate into each other.
import {type ForwardCall, type GradConfig, gradient} from '../core/gradient-registry.js';
import {run, type Tensor} from '../core/tensor.js';
import * as contracts from '../contracts/convolution.js';
import {dilationWindow, type WindowAttrs} from '../contracts/geometry/window.js';
import {add} from '../ops/arithmetic.js';
import {readTaps, takeWinners} from './shared/window-winners.js';

function windowAttrs({strides, pad, dataFormat, dilations, dimRoundingMode}: WindowAttrs): WindowAttrs {
  return {strides, pad, dataFormat, dilations, dimRoundingMode};
}

function inputFlow(
  contract: contracts.BackpropInput,
  dy: Tensor,
  filter: Tensor,
  x: Tensor,
  attrs: WindowAttrs,
): Tensor {
  return run(contract, {dy, filter}, {...windowAttrs(attrs), inputShape: x.shape});
}

function filterFlow(
  contract: contracts.BackpropFilter,
  x: Tensor,
  dy: Tensor,
  filter: Tensor,
  attrs: WindowAttrs,
): Tensor {
  return run(contract, {x, dy}, {...windowAttrs(attrs), filterShape: filter.shape});
}

function ofForward(
  forward: contracts.Convolution,
  byInput: contracts.BackpropInput,
  byFilter: contracts.BackpropFilter,
): GradConfig {
  return gradient(forward, {
    x: (dy, {inputs: {x, filter}, attrs}) => inputFlow(byInput, dy, filter, x, attrs),
    filter: (dy, {inputs: {x, filter}, attrs}) => filterFlow(byFilter, x, dy, filter, attrs),
  });
}

function ofBackpropInput(
  forward: contracts.Convolution,
  byInput: contracts.BackpropInput,
  byFilter: contracts.BackpropFilter,
): GradConfig {
  return gradient(byInput, {
    dy: (x, {inputs: {filter}, attrs}) => run(forward, {x, filter}, windowAttrs(attrs)),
    filter: (x, {inputs: {dy, filter}, attrs}) => filterFlow(byFilter, x, dy, filter, attrs),
  });
}

function ofBackpropFilter(
  forward: contracts.Convolution,
  byInput: contracts.BackpropInput,
  byFilter: contracts.BackpropFilter,
): GradConfig {
  return gradient(byFilter, {
    x: (filter, {inputs: {x, dy}, attrs}) => inputFlow(byInput, dy, filter, x, attrs),
    dy: (filter, {inputs: {x}, attrs}) => run(forward, {x, filter}, windowAttrs(attrs)),
  });
}

export const conv2DGradient = ofForward(
  contracts.Conv2D,
  contracts.Conv2DBackpropInput,
  contracts.Conv2DBackpropFilter,
);
export const conv2DBackpropInputGradient = ofBackpropInput(
  contracts.Conv2D,
  contracts.Conv2DBackpropInput,
  contracts.Conv2DBackpropFilter,
);
export const conv2DBackpropFilterGradient = ofBackpropFilter(
  contracts.Conv2D,
  contracts.Conv2DBackpropInput,
  contracts.Conv2DBackpropFilter,
);

export const conv3DGradient = ofForward(
  contracts.Conv3D,
  contracts.Conv3DBackpropInputV2,
  contracts.Conv3DBackpropFilterV2,
);
export const conv3DBackpropInputV2Gradient = ofBackpropInput(
  contracts.Conv3D,
  contracts.Conv3DBackpropInputV2,
  contracts.Conv3DBackpropFilterV2,
);
export const conv3DBackpropFilterV2Gradient = ofBackpropFilter(
  contracts.Conv3D,
  contracts.Conv3DBackpropInputV2,
  contracts.Conv3DBackpropFilterV2,
);

export const depthwiseConv2dNativeGradient = ofForward(
  contracts.DepthwiseConv2dNative,
  contracts.DepthwiseConv2dNativeBackpropInput,
  contracts.DepthwiseConv2dNativeBackpropFilter,
);
export const depthwiseConv2dNativeBackpropInputGradient = ofBackpropInput(
  contracts.DepthwiseConv2dNative,
  contracts.DepthwiseConv2dNativeBackpropInput,
  contracts.DepthwiseConv2dNativeBackpropFilter,
);
export const depthwiseConv2dNativeBackpropFilterGradient = ofBackpropFilter(
  contracts.DepthwiseConv2dNative,
  contracts.DepthwiseConv2dNativeBackpropInput,
  contracts.DepthwiseConv2dNativeBackpropFilter,
);

export const dilation2DGradient = gradient(contracts.Dilation2D, {
  x: (dy, {inputs, attrs}) => run(contracts.Dilation2DBackpropInput, {...inputs, dy}, attrs),
  filter: (dy, {inputs, attrs}) => run(contracts.Dilation2DBackpropFilter, {...inputs, dy}, attrs),
});

/** The values, of the shape of `x` or of the filter, at the taps that win a dilation. */
function atDilationWinners(
  values: Tensor,
  {inputs: {x, filter}, attrs}: ForwardCall<contracts.ConvolutionInputs, WindowAttrs>,
): Tensor {
  const window = dilationWindow(x.shape, filter.shape, attrs);
  const byTap = (weights: Tensor): Tensor =>
    weights.reshape([window.filter[0] * window.filter[1], 1, 1, 1, window.inChannels]);
  const scores = add(readTaps(x, window, -Infinity), byTap(filter));
  return takeWinners(values.rank === x.rank ? readTaps(values, window, 0) : byTap(values), scores);
}

export const dilation2DBackpropInputGradient = gradient(contracts.Dilation2DBackpropInput, {
  dy: atDilationWinners,
});
export const dilation2DBackpropFilterGradient = gradient(contracts.Dilation2DBackpropFilter, {
  dy: atDilationWinners,
});
