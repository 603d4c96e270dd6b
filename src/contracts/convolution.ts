// All of these take float32 alone. Each backward kernel takes every attribute of its forward one.
import {type Contract, kernel} from '../core/contract.js';
import {withRole} from '../core/contracts.js';
import type {Spec, TensorInfo} from '../core/types.js';
import {requireDataType, requireShape} from './checks.js';
import {
  convolutionWindow,
  depthwiseWindow,
  dilationWindow,
  type Window,
  type WindowAttrs,
} from './geometry/window.js';

export type ConvolutionInputs = {x: TensorInfo; filter: TensorInfo};
export type Convolution = Contract<ConvolutionInputs, WindowAttrs>;
export type BackpropInput = Contract<
  {dy: TensorInfo; filter: TensorInfo},
  WindowAttrs & {inputShape: number[]}
>;
export type BackpropFilter = Contract<{x: TensorInfo; dy: TensorInfo}, WindowAttrs & {filterShape: number[]}>;
export type DilationBackprop = Contract<ConvolutionInputs & {dy: TensorInfo}, WindowAttrs>;

/** Gives a kind of convolution's window from the shapes of its input and its filter. */
export type WindowOf = (inShape: number[], filterShape: number[], attrs: WindowAttrs) => Window;

const conv2DWindow: WindowOf = (inShape, filterShape, attrs) =>
  convolutionWindow(inShape, filterShape, attrs, 2);
const conv3DWindow: WindowOf = (inShape, filterShape, attrs) =>
  convolutionWindow(inShape, filterShape, attrs, 3);

function forward(name: string, windowOf: WindowOf): Convolution {
  return kernel(name, ({x, filter}, attrs): Spec => {
    requireDataType('float32', {x, filter});
    return {shape: windowOf(x.shape, filter.shape, attrs).outShape, dtype: 'float32'};
  });
}

function backpropInput(name: string, windowOf: WindowOf): BackpropInput {
  return kernel(name, ({dy, filter}, attrs): Spec => {
    requireDataType('float32', {dy, filter});
    requireShape(dy, windowOf(attrs.inputShape, filter.shape, attrs).outShape, 'dy');
    return {shape: attrs.inputShape, dtype: 'float32'};
  });
}

function backpropFilter(name: string, windowOf: WindowOf): BackpropFilter {
  return kernel(name, ({x, dy}, attrs): Spec => {
    requireDataType('float32', {x, dy});
    requireShape(dy, windowOf(x.shape, attrs.filterShape, attrs).outShape, 'dy');
    return {shape: attrs.filterShape, dtype: 'float32'};
  });
}

function dilationBackprop(name: string, by: keyof ConvolutionInputs): DilationBackprop {
  return kernel(name, (inputs, attrs): Spec => {
    requireDataType('float32', inputs);
    requireShape(inputs.dy, dilationWindow(inputs.x.shape, inputs.filter.shape, attrs).outShape, 'dy');
    return {shape: inputs[by].shape, dtype: 'float32'};
  });
}

export const Conv2D = withRole('convolution', forward('Conv2D', conv2DWindow));
export const Conv2DBackpropInput = withRole(
  'transposedConvolution',
  backpropInput('Conv2DBackpropInput', conv2DWindow),
);
export const Conv2DBackpropFilter = backpropFilter('Conv2DBackpropFilter', conv2DWindow);

export const Conv3D = forward('Conv3D', conv3DWindow);
export const Conv3DBackpropInputV2 = backpropInput('Conv3DBackpropInputV2', conv3DWindow);
export const Conv3DBackpropFilterV2 = backpropFilter('Conv3DBackpropFilterV2', conv3DWindow);

export const DepthwiseConv2dNative = withRole('depthwise', forward('DepthwiseConv2dNative', depthwiseWindow));
export const DepthwiseConv2dNativeBackpropInput = backpropInput(
  'DepthwiseConv2dNativeBackpropInput',
  depthwiseWindow,
);
export const DepthwiseConv2dNativeBackpropFilter = backpropFilter(
  'DepthwiseConv2dNativeBackpropFilter',
  depthwiseWindow,
);

/** The largest `x + filter` in each window. As in a max pool, NaN is ignored and the first of equals wins. */
export const Dilation2D = forward('Dilation2D', dilationWindow);
export const Dilation2DBackpropInput = dilationBackprop('Dilation2DBackpropInput', 'x');
export const Dilation2DBackpropFilter = dilationBackprop('Dilation2DBackpropFilter', 'filter');
