// A convolution and its two backward kernels are one trilinear form, so the three differentiate into each other.
import {type ForwardCall, type GradConfig, gradient} from '../core/gradient-registry.js';
import {run, type Tensor} from '../core/tensor.js';
import {
  type BackpropFilter,
  type BackpropInput,
  Conv2D,
  Conv2DBackpropFilter,
  Conv2DBackpropInput,
  Conv3D,
  Conv3DBackpropFilterV2,
  Conv3DBackpropInputV2,
  type Convolution,
  type ConvolutionInputs,
  DepthwiseConv2dNative,
  DepthwiseConv2dNativeBackpropFilter,
  DepthwiseConv2dNativeBackpropInput,
  Dilation2D,
  Dilation2DBackpropFilter,
  Dilation2DBackpropInput,
} from '../contracts/convolution.js';
import {dilationWindow, type WindowAttrs} from '../contracts/geometry/window.js';
import {add} from '../ops/arithmetic.js';
import {readTaps, takeWinners} from './shared/window-winners.js';

function windowAttrs({strides, pad, dataFormat, dilations, dimRoundingMode}: WindowAttrs): WindowAttrs {
  return {strides, pad, dataFormat, dilations, dimRoundingMode};
}

function inputFlow(
  contract: BackpropInput,
  dy: Tensor,
  filter: Tensor,
  x: Tensor,
  attrs: WindowAttrs,
): Tensor {
  return run(contract, {dy, filter}, {...windowAttrs(attrs), inputShape: x.shape});
}

function filterFlow(
  contract: BackpropFilter,
  x: Tensor,
  dy: Tensor,
  filter: Tensor,
  attrs: WindowAttrs,
): Tensor {
  return run(contract, {x, dy}, {...windowAttrs(attrs), filterShape: filter.shape});
}

function ofForward(forward: Convolution, byInput: BackpropInput, byFilter: BackpropFilter): GradConfig {
  return gradient(forward, {
    x: (dy, {inputs: {x, filter}, attrs}) => inputFlow(byInput, dy, filter, x, attrs),
    filter: (dy, {inputs: {x, filter}, attrs}) => filterFlow(byFilter, x, dy, filter, attrs),
  });
}

function ofBackpropInput(forward: Convolution, byInput: BackpropInput, byFilter: BackpropFilter): GradConfig {
  return gradient(byInput, {
    dy: (x, {inputs: {filter}, attrs}) => run(forward, {x, filter}, windowAttrs(attrs)),
    filter: (x, {inputs: {dy, filter}, attrs}) => filterFlow(byFilter, x, dy, filter, attrs),
  });
}

function ofBackpropFilter(
  forward: Convolution,
  byInput: BackpropInput,
  byFilter: BackpropFilter,
): GradConfig {
  return gradient(byFilter, {
    x: (filter, {inputs: {x, dy}, attrs}) => inputFlow(byInput, dy, filter, x, attrs),
    dy: (filter, {inputs: {x}, attrs}) => run(forward, {x, filter}, windowAttrs(attrs)),
  });
}

export const conv2DGradient = ofForward(Conv2D, Conv2DBackpropInput, Conv2DBackpropFilter);
export const conv2DBackpropInputGradient = ofBackpropInput(Conv2D, Conv2DBackpropInput, Conv2DBackpropFilter);
export const conv2DBackpropFilterGradient = ofBackpropFilter(
  Conv2D,
  Conv2DBackpropInput,
  Conv2DBackpropFilter,
);

export const conv3DGradient = ofForward(Conv3D, Conv3DBackpropInputV2, Conv3DBackpropFilterV2);
export const conv3DBackpropInputV2Gradient = ofBackpropInput(
  Conv3D,
  Conv3DBackpropInputV2,
  Conv3DBackpropFilterV2,
);
export const conv3DBackpropFilterV2Gradient = ofBackpropFilter(
  Conv3D,
  Conv3DBackpropInputV2,
  Conv3DBackpropFilterV2,
);

export const depthwiseConv2dNativeGradient = ofForward(
  DepthwiseConv2dNative,
  DepthwiseConv2dNativeBackpropInput,
  DepthwiseConv2dNativeBackpropFilter,
);
export const depthwiseConv2dNativeBackpropInputGradient = ofBackpropInput(
  DepthwiseConv2dNative,
  DepthwiseConv2dNativeBackpropInput,
  DepthwiseConv2dNativeBackpropFilter,
);
export const depthwiseConv2dNativeBackpropFilterGradient = ofBackpropFilter(
  DepthwiseConv2dNative,
  DepthwiseConv2dNativeBackpropInput,
  DepthwiseConv2dNativeBackpropFilter,
);

export const dilation2DGradient = gradient(Dilation2D, {
  x: (dy, {inputs, attrs}) => run(Dilation2DBackpropInput, {...inputs, dy}, attrs),
  filter: (dy, {inputs, attrs}) => run(Dilation2DBackpropFilter, {...inputs, dy}, attrs),
});

/** The values, of the shape of `x` or of the filter, at the taps that win a dilation. */
function atDilationWinners(
  values: Tensor,
  {inputs: {x, filter}, attrs}: ForwardCall<ConvolutionInputs, WindowAttrs>,
): Tensor {
  const window = dilationWindow(x.shape, filter.shape, attrs);
  const byTap = (weights: Tensor): Tensor =>
    weights.reshape([window.filter[0] * window.filter[1], 1, 1, 1, window.inChannels]);
  const scores = add(readTaps(x, window, -Infinity), byTap(filter));
  return takeWinners(values.rank === x.rank ? readTaps(values, window, 0) : byTap(values), scores);
}

export const dilation2DBackpropInputGradient = gradient(Dilation2DBackpropInput, {dy: atDilationWinners});
export const dilation2DBackpropFilterGradient = gradient(Dilation2DBackpropFilter, {dy: atDilationWinners});
