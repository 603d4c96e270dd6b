import {fail} from '../../core/errors.js';
import type {Tensor3D, Tensor4D, Tensor5D} from '../../core/types.js';
import {conv1d, conv2d, conv2dTranspose, conv3d, depthwiseConv2d, dilation2d} from '../../ops/convolution.js';
import type {Executor} from '../executor.js';
import {numbers} from '../values.js';
import {channelsLast, paddingOf, spatial} from '../windows.js';

type Triple = [number, number, number];

export const Conv1D: Executor = ([x, filter], attrs) =>
  channelsLast<Tensor3D>(x, attrs, (input) =>
    conv1d(input, filter as Tensor3D, attrs.stride, paddingOf(attrs), 'NWC', attrs.dilation),
  );

export const Conv2D: Executor = ([x, filter], attrs) =>
  channelsLast(x, attrs, (input) =>
    conv2d(
      input,
      filter as Tensor4D,
      spatial(attrs.strides, attrs),
      paddingOf(attrs),
      'NHWC',
      spatial(attrs.dilations, attrs),
    ),
  );

export const Conv3D: Executor = ([x, filter], attrs) =>
  channelsLast<Tensor5D>(x, attrs, (input) =>
    conv3d(
      input,
      filter as Tensor5D,
      spatial<Triple>(attrs.strides, attrs),
      paddingOf<never>(attrs),
      'NDHWC',
      spatial<Triple>(attrs.dilations, attrs),
    ),
  );

export const DepthwiseConv2dNative: Executor = ([x, filter], attrs) =>
  channelsLast(x, attrs, (input) =>
    depthwiseConv2d(
      input,
      filter as Tensor4D,
      spatial(attrs.strides, attrs),
      paddingOf(attrs),
      'NHWC',
      spatial(attrs.dilations, attrs),
    ),
  );

export const DepthwiseConv2d: Executor = DepthwiseConv2dNative;

export const Conv2DBackpropInput: Executor = ([sizes, filter, x], attrs) => {
  if (attrs.dilations?.some((rate) => rate > 1)) fail('a transposed convolution cannot be dilated.');
  const given = numbers(sizes);
  const [height, width] = given.length === 2 ? given : (spatial(given, attrs) as number[]);
  return channelsLast(x, attrs, (input) =>
    conv2dTranspose(
      input,
      filter as Tensor4D,
      [x.shape[0], height, width, filter.shape[2] as number],
      spatial(attrs.strides, attrs),
      paddingOf(attrs),
    ),
  );
};

export const Conv2dTranspose: Executor = Conv2DBackpropInput;

export const Dilation2D: Executor = ([x, filter], attrs) =>
  dilation2d(
    x as Tensor4D,
    filter as Tensor3D,
    spatial(attrs.strides, attrs),
    paddingOf<never>(attrs),
    spatial(attrs.rates, attrs),
  );
