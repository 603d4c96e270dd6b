import {fail} from '../../../core/errors.js';
import type {Tensor3D, Tensor4D, Tensor5D} from '../../../core/types.js';
import type {Triple} from '../../../contracts/geometry/window.js';
import {
  conv1d,
  conv2d,
  conv2dTranspose,
  conv3d,
  depthwiseConv2d,
  dilation2d,
} from '../../../ops/convolution.js';
import {type Executor, ignoring, reading} from '../executor.js';
import {numbers} from '../../../graph/values.js';
import {byAxis, channelsLast, paddingOf, spatial} from '../windows.js';

export const Conv1D: Executor = ([x, filter], attrs) =>
  channelsLast<Tensor3D>(x, attrs, (input) =>
    conv1d(input, filter as Tensor3D, attrs.stride, paddingOf(attrs), 'NWC', attrs.dilation),
  );

export const Conv2D = ignoring(['use_cudnn_on_gpu', 'useCudnnOnGpu'], ([x, filter], attrs) =>
  channelsLast(x, attrs, (input) =>
    conv2d(
      input,
      filter as Tensor4D,
      spatial(attrs, 'strides'),
      paddingOf(attrs),
      'NHWC',
      spatial(attrs, 'dilations'),
    ),
  ),
);

export const Conv3D: Executor = ([x, filter], attrs) =>
  channelsLast<Tensor5D>(x, attrs, (input) =>
    conv3d(
      input,
      filter as Tensor5D,
      spatial<Triple>(attrs, 'strides'),
      paddingOf<never>(attrs),
      'NDHWC',
      spatial<Triple>(attrs, 'dilations'),
    ),
  );

export const DepthwiseConv2dNative: Executor = ([x, filter], attrs) =>
  channelsLast(x, attrs, (input) =>
    depthwiseConv2d(
      input,
      filter as Tensor4D,
      spatial(attrs, 'strides'),
      paddingOf(attrs),
      'NHWC',
      spatial(attrs, 'dilations'),
    ),
  );

export const DepthwiseConv2d: Executor = DepthwiseConv2dNative;

export const Conv2DBackpropInput = ignoring(
  ['use_cudnn_on_gpu'],
  reading([0], ([sizes, filter, x], attrs) => {
    if (attrs.dilations?.some((rate) => rate > 1))
      fail(`a transposed convolution cannot be dilated, but has dilations=${attrs.dilations}.`);
    const given = numbers(sizes);
    const [height, width] = given.length === 2 ? given : byAxis(given, attrs).slice(1);
    return channelsLast(x, attrs, (input) =>
      conv2dTranspose(
        input,
        filter as Tensor4D,
        [x.shape[0], height, width, filter.shape[2] as number],
        spatial(attrs, 'strides'),
        paddingOf(attrs),
      ),
    );
  }),
);

export const Conv2dTranspose: Executor = Conv2DBackpropInput;

export const Dilation2D: Executor = ([x, filter], attrs) =>
  dilation2d(
    x as Tensor4D,
    filter as Tensor3D,
    spatial(attrs, 'strides'),
    paddingOf<never>(attrs),
    spatial(attrs, 'rates'),
  );
