import {fail} from '../../../core/errors.js';
import {showShape} from '../../../core/shapes.js';
import type {Tensor} from '../../../core/tensor.js';
import type {Tensor4D, Tensor5D} from '../../../core/types.js';
import {requireRank} from '../../../contracts/checks.js';
import type {Pair, Triple} from '../../../contracts/geometry/window.js';
import {numbers} from '../../../graph/values.js';
import {add} from '../../../ops/arithmetic.js';
import {conv2dTranspose, conv3d, conv3dTranspose} from '../../../ops/convolution.js';
import {fusedConv2d, fusedDepthwiseConv2d, fusedMatMul} from '../../../ops/fused/products.js';
import {transpose} from '../../../ops/movement.js';
import {activated, fusing} from '../activating.js';
import {type Executor, reading} from '../executor.js';
import type {Attributes} from '../options.js';

export {BatchMatMul as BATCH_MATMUL} from '../../tensorflow/executors/matrices.js';

function convolve(
  apply: typeof fusedConv2d,
  x: Tensor,
  filter: Tensor,
  bias: Tensor | undefined,
  attrs: Attributes,
): Tensor {
  const {stride_h, stride_w, dilation_h, dilation_w, padding: pad} = attrs;
  const window = {strides: [stride_h, stride_w] as Pair, dilations: [dilation_h, dilation_w] as Pair, pad};
  return fusing(attrs, (activation) =>
    apply({x: x as Tensor4D, filter: filter as Tensor4D, bias, activation, ...window}),
  );
}

function biased(y: Tensor, bias: Tensor | undefined): Tensor {
  return bias ? add(y, bias) : y;
}

export const FULLY_CONNECTED: Executor = ([x, weights, bias], attrs) => {
  requireRank(weights, 2, 'weights');
  const [units, depth] = weights.shape as Pair;
  const y = fusing(attrs, (activation) =>
    fusedMatMul({a: x.reshape([-1, depth]), b: weights, transposeB: true, bias, activation}),
  );
  return attrs.keep_num_dims ? y.reshape([...x.shape.slice(0, -1), units]) : y;
};

/** Its filter is `[outputs, height, width, inputs / groups]`. */
export const CONV_2D: Executor = ([x, filter, bias], attrs) =>
  convolve(fusedConv2d, x, transpose(filter, [1, 2, 3, 0]), bias, attrs);

/** Its filter is `[1, height, width, outputs]`. */
export const DEPTHWISE_CONV_2D: Executor = ([x, filter, bias], attrs) => {
  requireRank(x, 4, 'input');
  const [count, height, width] = filter.shape as number[];
  if (count !== 1) fail(`the filter's first length must be 1, but its shape is ${showShape(filter.shape)}.`);
  return convolve(
    fusedDepthwiseConv2d,
    x,
    filter.reshape([height, width, x.shape[3] as number, -1]),
    bias,
    attrs,
  );
};

function convolveTransposed(
  x: Tensor,
  filter: Tensor,
  [, height, width]: number[],
  strides: Pair,
  pad: Attributes['padding'],
): Tensor {
  const weights = transpose(filter, [1, 2, 0, 3]) as Tensor4D;
  return conv2dTranspose(x as Tensor4D, weights, [x.shape[0], height, width, filter.shape[0]], strides, pad);
}

export const TRANSPOSE_CONV = reading([0], ([shape, filter, x, bias], attrs) => {
  const {stride_h, stride_w, padding} = attrs;
  return activated(
    biased(convolveTransposed(x, filter, numbers(shape), [stride_h, stride_w], padding), bias),
    attrs,
  );
});

/** MediaPipe's own op. Its options are three int32s: the padding, from 1, and the strides of width and height. */
export const Convolution2DTransposeBias: Executor = ([x, filter, bias], {custom_options: options, shape}) => {
  const [padding, width, height] = options?.length >= 12 ? new Int32Array(options.buffer, 0, 3) : [];
  const pad = (['same', 'valid'] as const)[padding - 1] ?? fail('its options give no padding.');
  return biased(convolveTransposed(x, filter, shape, [height, width], pad), bias);
};

function volumeWindow(attrs: Attributes): [strides: Triple, dilations: Triple] {
  return [
    [attrs.stride_d, attrs.stride_h, attrs.stride_w],
    [attrs.dilation_d, attrs.dilation_h, attrs.dilation_w],
  ];
}

export const CONV_3D: Executor = ([x, filter, bias], attrs) => {
  const [strides, dilations] = volumeWindow(attrs);
  return activated(
    biased(conv3d(x as Tensor5D, filter as Tensor5D, strides, attrs.padding, 'NDHWC', dilations), bias),
    attrs,
  );
};

export const CONV_3D_TRANSPOSE = reading([0], ([shape, filter, x, bias], attrs) => {
  const [strides, dilations] = volumeWindow(attrs);
  const lengths = numbers(shape) as Tensor5D['shape'];
  return activated(
    biased(
      conv3dTranspose(x as Tensor5D, filter as Tensor5D, lengths, strides, attrs.padding, dilations),
      bias,
    ),
    attrs,
  );
});
