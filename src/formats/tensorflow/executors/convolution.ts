import {fail} from '../../../core/errors.js';
import {showShape, sizeOf} from '../../../core/shapes.js';
import type {Tensor} from '../../../core/tensor.js';
import type {Tensor3D, Tensor4D, Tensor5D} from '../../../core/types.js';
import type {Pair, Triple} from '../../../contracts/geometry/window.js';
import {conv1d, conv2d, conv3d, depthwiseConv2d, dilation2d} from '../../../ops/convolution.js';
import {type Executor, ignoring} from '../executor.js';
import {channelsLast, paddingOf, spatial, windowOf} from '../windows.js';

export const Conv1D: Executor = ([x, filter], attrs) =>
  channelsLast<Tensor3D>(x, attrs, (input) =>
    conv1d(input, filter as Tensor3D, attrs.stride, paddingOf(attrs), 'NWC', attrs.dilation),
  );

function overImages(convolve: typeof depthwiseConv2d): Executor {
  return ([x, filter], attrs) =>
    channelsLast(x, attrs, (input) =>
      convolve(
        input,
        filter as Tensor4D,
        spatial(attrs, 'strides'),
        paddingOf(attrs),
        'NHWC',
        spatial(attrs, 'dilations'),
      ),
    );
}

export const Conv2D = ignoring(['use_cudnn_on_gpu', 'useCudnnOnGpu'], overImages(conv2d));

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

export const DepthwiseConv2dNative = overImages(depthwiseConv2d);

export const DepthwiseConv2d: Executor = DepthwiseConv2dNative;

/** Of images or volumes, by the rank of its filter. It has formats of its own, and may have more than one axis of batch. */
export const Conv: Executor = ([x, filter], attrs) => {
  const {batch_dims = 1, groups = 1, data_format = 'CHANNELS_LAST'} = attrs;
  if (data_format !== 'CHANNELS_LAST') fail(`its attribute data_format=${data_format} is not supported.`);
  if (x.shape.at(-1) !== groups * (filter.shape.at(-2) as number))
    fail(
      `the input ${showShape(x.shape)} does not have ${groups} groups for the filter ${showShape(filter.shape)}.`,
    );
  const batch = x.shape.slice(0, batch_dims);
  const images = x.reshape([sizeOf(batch), ...x.shape.slice(batch_dims)]);
  const {strides, pad, dilations} = windowOf(attrs);
  const y: Tensor =
    filter.rank === 5
      ? conv3d(
          images as Tensor5D,
          filter as Tensor5D,
          strides as Triple,
          pad as 'same',
          'NDHWC',
          dilations as Triple,
        )
      : conv2d(images as Tensor4D, filter as Tensor4D, strides as Pair, pad, 'NHWC', dilations as Pair);
  return y.reshape([...batch, ...y.shape.slice(1)]);
};

export const Dilation2D: Executor = ([x, filter], attrs) =>
  dilation2d(
    x as Tensor4D,
    filter as Tensor3D,
    spatial(attrs, 'strides'),
    paddingOf<never>(attrs),
    spatial(attrs, 'rates'),
  );
