import {requireRank} from '../contracts/checks.js';
import * as contracts from '../contracts/convolution.js';
import {
  checkRounding,
  type ExplicitPadding,
  type Padding,
  type Pair,
  type RoundingMode,
  type Triple,
  type WindowAttrs,
} from '../contracts/geometry/window.js';
import {asDataType, toTensor} from '../core/conversion.js';
import {fail} from '../core/errors.js';
import {op} from '../core/operation.js';
import {showShape} from '../core/shapes.js';
import {run, type Tensor} from '../core/tensor.js';
import type {Tensor2D, Tensor3D, Tensor4D, Tensor5D, TensorLike} from '../core/types.js';
import {toFloats} from './arguments/floats.js';
import {asBatch} from './arguments/windows.js';

function convolve<T extends Tensor>(
  contract: contracts.Convolution,
  rank: number,
  x: T | TensorLike,
  filter: Tensor | TensorLike,
  attrs: WindowAttrs,
): T {
  const weights = toTensor(filter, 'filter', 'float32');
  return asBatch(toTensor(x, 'x', 'float32'), rank, (batch) =>
    run(contract, {x: batch, filter: weights}, attrs),
  );
}

function convolveTransposed<T extends Tensor>(
  contract: contracts.BackpropInput,
  rank: number,
  x: T | TensorLike,
  filter: Tensor | TensorLike,
  outputShape: number[],
  attrs: WindowAttrs,
): T {
  const input = toFloats(x, 'x');
  if (outputShape?.length !== input.rank) {
    fail(
      `the output shape ${showShape(outputShape)} must have as many axes as the input ${showShape(input.shape)}.`,
    );
  }
  const inputShape = input.rank === rank ? outputShape : [1, ...outputShape];
  return asBatch(input, rank, (dy) =>
    run(contract, {dy, filter: toFloats(filter, 'filter')}, {...attrs, inputShape}),
  );
}

/** Slides a filter of shape `[width, inChannels / groups, outChannels]` along a sequence. */
export const conv1d = op(
  'conv1d',
  <T extends Tensor2D | Tensor3D>(
    x: T | TensorLike,
    filter: Tensor3D | TensorLike,
    stride: number,
    pad: Padding,
    dataFormat: 'NWC' | 'NCW' = 'NWC',
    dilation = 1,
    dimRoundingMode?: RoundingMode,
  ): T => {
    if (dataFormat !== 'NWC' && dataFormat !== 'NCW')
      fail(`the data format must be 'NWC' or 'NCW', but got '${dataFormat}'.`);
    checkRounding(pad, dimRoundingMode);
    const weights = toFloats(filter, 'filter');
    requireRank(weights, 3, 'filter');
    const [heightAxis, format] = dataFormat === 'NWC' ? ([1, 'NHWC'] as const) : ([2, 'NCHW'] as const);
    // Explicit padding is that of the image of height 1, and only its width takes any.
    const padding =
      pad === 'same' || pad === 'valid'
        ? pad
        : ([0, 1, 2, 3].map((axis) =>
            axis !== heightAxis + 1 ? [0, 0] : Array.isArray(pad) ? pad[axis] : [pad, pad],
          ) as ExplicitPadding);
    return asBatch(toFloats(x, 'x'), 3, (batch) => {
      const image = batch.reshape([
        ...batch.shape.slice(0, heightAxis),
        1,
        ...batch.shape.slice(heightAxis),
      ]) as Tensor4D;
      const y = conv2d(
        image,
        weights.reshape([1, ...weights.shape]) as Tensor4D,
        [1, stride],
        padding,
        format,
        [1, dilation],
        dimRoundingMode,
      );
      return y.reshape(y.shape.filter((_, axis) => axis !== heightAxis));
    });
  },
);

/**
 * Slides a filter of shape `[height, width, inChannels / groups, outChannels]` over an image or a batch of them. With
 * several groups, the channels of the image and of the result are cut into as many runs, each convolved by itself.
 * @example
 * const [images, filter] = [tf.ones([1, 8, 8, 3]), tf.ones([3, 3, 3, 16])];
 * tf.conv2d(images, filter, 2, 'same').shape; // [1, 4, 4, 16]
 */
export const conv2d = op(
  'conv2d',
  <T extends Tensor3D | Tensor4D>(
    x: T | TensorLike,
    filter: Tensor4D | TensorLike,
    strides: Pair | number,
    pad: Padding,
    dataFormat: 'NHWC' | 'NCHW' = 'NHWC',
    dilations: Pair | number = [1, 1],
    dimRoundingMode?: RoundingMode,
  ): T => convolve(contracts.Conv2D, 4, x, filter, {strides, pad, dataFormat, dilations, dimRoundingMode}),
);

/** Slides a filter of shape `[depth, height, width, inChannels / groups, outChannels]` over a volume or a batch of them. */
export const conv3d = op(
  'conv3d',
  <T extends Tensor4D | Tensor5D>(
    x: T | TensorLike,
    filter: Tensor5D | TensorLike,
    strides: Triple | number,
    pad: 'valid' | 'same',
    dataFormat: 'NDHWC' | 'NCDHW' = 'NDHWC',
    dilations: Triple | number = [1, 1, 1],
  ): T =>
    convolve(contracts.Conv3D, 5, toFloats(x, 'x'), toFloats(filter, 'filter'), {
      strides,
      pad,
      dataFormat,
      dilations,
    }),
);

/** The transpose of `conv2d`, with a filter of shape `[height, width, outChannels / groups, inChannels]`. */
export const conv2dTranspose = op(
  'conv2dTranspose',
  <T extends Tensor3D | Tensor4D>(
    x: T | TensorLike,
    filter: Tensor4D | TensorLike,
    outputShape: [number, number, number, number] | [number, number, number],
    strides: Pair | number,
    pad: Padding,
    dimRoundingMode?: RoundingMode,
    dilations?: Pair | number,
  ): T =>
    convolveTransposed(contracts.Conv2DBackpropInput, 4, x, filter, outputShape, {
      strides,
      pad,
      dataFormat: 'NHWC',
      dimRoundingMode,
      dilations,
    }),
);

/** The transpose of `conv3d`, with a filter of shape `[depth, height, width, outChannels / groups, inChannels]`. */
export const conv3dTranspose = op(
  'conv3dTranspose',
  <T extends Tensor4D | Tensor5D>(
    x: T | TensorLike,
    filter: Tensor5D | TensorLike,
    outputShape: [number, number, number, number, number] | [number, number, number, number],
    strides: Triple | number,
    pad: 'valid' | 'same',
    dilations?: Triple | number,
  ): T =>
    convolveTransposed(contracts.Conv3DBackpropInputV2, 5, x, filter, outputShape, {strides, pad, dilations}),
);

/** Convolves each channel by itself, with a filter of shape `[height, width, inChannels, multiplier]`. */
export const depthwiseConv2d = op(
  'depthwiseConv2d',
  <T extends Tensor3D | Tensor4D>(
    x: T | TensorLike,
    filter: Tensor4D | TensorLike,
    strides: Pair | number,
    pad: Padding,
    dataFormat: 'NHWC' | 'NCHW' = 'NHWC',
    dilations: Pair | number = [1, 1],
    dimRoundingMode?: RoundingMode,
  ): T =>
    convolve(contracts.DepthwiseConv2dNative, 4, x, filter, {
      strides,
      pad,
      dataFormat,
      dilations,
      dimRoundingMode,
    }),
);

/** A depthwise convolution, and then one with a 1×1 filter that mixes the channels. */
export const separableConv2d = op(
  'separableConv2d',
  <T extends Tensor3D | Tensor4D>(
    x: T | TensorLike,
    depthwiseFilter: Tensor4D | TensorLike,
    pointwiseFilter: Tensor4D | TensorLike,
    strides: Pair | number,
    pad: 'valid' | 'same',
    dilation: Pair | number = [1, 1],
    dataFormat: 'NHWC' | 'NCHW' = 'NHWC',
  ): T => {
    const pointwise = toTensor(pointwiseFilter, 'pointwiseFilter', 'float32');
    if (pointwise.shape[0] !== 1 || pointwise.shape[1] !== 1) {
      fail(`the pointwise filter must be 1×1, but its shape is ${showShape(pointwise.shape)}.`);
    }
    const spread = depthwiseConv2d(x, depthwiseFilter, strides, pad, dataFormat, dilation);
    const channels = spread.shape.at(dataFormat === 'NCHW' ? -3 : -1);
    if (pointwise.shape[2] !== channels)
      fail(
        `the depthwise filter gives ${channels} channels, but the pointwise filter takes ${pointwise.shape[2]}.`,
      );
    return conv2d(spread, pointwise, 1, 'valid', dataFormat);
  },
);

/** Greyscale dilation: the largest `x + filter` in each window, with a filter of shape `[height, width, channels]`. */
export const dilation2d = op(
  'dilation2d',
  <T extends Tensor3D | Tensor4D>(
    x: T | TensorLike,
    filter: Tensor3D | TensorLike,
    strides: Pair | number,
    pad: 'valid' | 'same',
    dilations: Pair | number = [1, 1],
    dataFormat: 'NHWC' = 'NHWC',
  ): T => {
    const input = toTensor(x, 'x');
    const y = convolve(contracts.Dilation2D, 4, toFloats(input, 'x'), toFloats(filter, 'filter'), {
      strides,
      pad,
      dilations,
      dataFormat,
    });
    return asDataType(y, input.dtype);
  },
);
