import {
  Conv2D,
  Conv2DBackpropFilter,
  Conv2DBackpropInput,
  Conv3D,
  Conv3DBackpropFilterV2,
  Conv3DBackpropInputV2,
  DepthwiseConv2dNative,
} from '../../../contracts/convolution.js';
import type {BackpropFilter, BackpropInput, Convolution} from '../../../contracts/convolution.js';
import {convolutionWindow, depthwiseWindow} from '../../../contracts/geometry/window.js';
import {BatchMatMul} from '../../../contracts/matmul.js';
import {implement, type LaunchingConfig, withEpilogue} from '../forms.js';
import {convolveForFilter, convolveForInput} from '../loops/convolution-gradients.js';
import {convolve} from '../loops/convolution.js';
import {convolveDepthwise} from '../loops/depthwise.js';
import {matMul} from '../loops/matmul.js';

function forward(contract: Convolution): LaunchingConfig {
  return withEpilogue(
    implement(contract, ({x, filter}, attrs, out, launcher) =>
      convolve(launcher, x, filter, convolutionWindow(x.shape, filter.shape, attrs), out),
    ),
  );
}

function byInput(contract: BackpropInput): LaunchingConfig {
  return withEpilogue(
    implement(contract, ({dy, filter}, attrs, out, launcher) =>
      convolveForInput(launcher, dy, filter, convolutionWindow(out.shape, filter.shape, attrs), out),
    ),
  );
}

function byFilter(contract: BackpropFilter): LaunchingConfig {
  return implement(contract, ({x, dy}, attrs, out, launcher) =>
    convolveForFilter(launcher, x, dy, convolutionWindow(x.shape, out.shape, attrs), out),
  );
}

export const batchMatMulKernel = withEpilogue(
  implement(BatchMatMul, ({a, b}, attrs, out, launcher) => matMul(launcher, a, b, attrs, out)),
);

export const conv2DKernel = forward(Conv2D);
export const conv2DBackpropInputKernel = byInput(Conv2DBackpropInput);
export const conv2DBackpropFilterKernel = byFilter(Conv2DBackpropFilter);

export const conv3DKernel = forward(Conv3D);
export const conv3DBackpropInputV2Kernel = byInput(Conv3DBackpropInputV2);
export const conv3DBackpropFilterV2Kernel = byFilter(Conv3DBackpropFilterV2);

export const depthwiseConv2dNativeKernel = withEpilogue(
  implement(DepthwiseConv2dNative, ({x, filter}, attrs, out, launcher) =>
    convolveDepthwise(launcher, x, filter, depthwiseWindow(x.shape, filter.shape, attrs), out),
  ),
);
