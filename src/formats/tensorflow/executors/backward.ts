// The ops of gradients. A transposed convolution is one, and a graph that takes a gradient, as for a saliency map, has others.
import type {Contract} from '../../../core/contract.js';
import {run, type Tensor} from '../../../core/tensor.js';
import type {Tensor4D, Tensor5D} from '../../../core/types.js';
import * as activation from '../../../contracts/activation.js';
import * as convolution from '../../../contracts/convolution.js';
import type {PoolAttrs, Triple, WindowAttrs} from '../../../contracts/geometry/window.js';
import * as normalization from '../../../contracts/normalization.js';
import * as pooling from '../../../contracts/pooling.js';
import * as resampling from '../../../contracts/resampling.js';
import {sigmoid} from '../../../ops/activation.js';
import {div, mul, sub} from '../../../ops/arithmetic.js';
import {conv2dTranspose, conv3dTranspose} from '../../../ops/convolution.js';
import {zeros} from '../../../ops/filling.js';
import {greater, less, logicalAnd, where} from '../../../ops/logic.js';
import {neg, square} from '../../../ops/math.js';
import {sum} from '../../../ops/reduction.js';
import {numbers} from '../../../graph/values.js';
import type {Attributes} from '../attributes.js';
import {type Executor, ignoring, reading} from '../executor.js';
import {byAxis, channelsLast, paddingOf, spatial, toChannelsLast, windowOf} from '../windows.js';

/** `sizes` is the shape of the result, or only its height and width. */
function inputShapeOf([sizes, filter, dy]: Tensor[], attrs: Attributes): number[] {
  const given = numbers(sizes);
  return [
    dy.shape[0],
    ...(given.length === 2 ? [...given, filter.shape[2] as number] : byAxis(given, attrs).slice(1)),
  ];
}

function byFilter(contract: convolution.BackpropFilter, [x, sizes, dy]: Tensor[], attrs: Attributes): Tensor {
  const inputs = {x: toChannelsLast(x, attrs), dy: toChannelsLast(dy, attrs)};
  return run(contract, inputs, {...windowOf(attrs), filterShape: numbers(sizes)});
}

export const Conv2DBackpropInput = ignoring(
  ['use_cudnn_on_gpu'],
  reading([0], (inputs, attrs) =>
    channelsLast(inputs[2], attrs, (dy) =>
      conv2dTranspose(
        dy,
        inputs[1] as Tensor4D,
        inputShapeOf(inputs, attrs) as Tensor4D['shape'],
        spatial(attrs, 'strides'),
        paddingOf(attrs),
        undefined,
        spatial(attrs, 'dilations'),
      ),
    ),
  ),
);

export const Conv2dTranspose: Executor = Conv2DBackpropInput;

export const Conv3DBackpropInputV2 = reading([0], (inputs, attrs) =>
  channelsLast<Tensor5D>(inputs[2], attrs, (dy) =>
    conv3dTranspose(
      dy,
      inputs[1] as Tensor5D,
      inputShapeOf(inputs, attrs) as Tensor5D['shape'],
      spatial<Triple>(attrs, 'strides'),
      paddingOf<never>(attrs),
      spatial<Triple>(attrs, 'dilations'),
    ),
  ),
);

export const DepthwiseConv2dNativeBackpropInput = reading([0], (inputs, attrs) =>
  channelsLast<Tensor>(inputs[2], attrs, (dy) =>
    run(
      convolution.DepthwiseConv2dNativeBackpropInput,
      {dy, filter: inputs[1]},
      {...windowOf(attrs), inputShape: inputShapeOf(inputs, attrs)},
    ),
  ),
);

export const Conv2DBackpropFilter = ignoring(
  ['use_cudnn_on_gpu'],
  reading([1], (inputs, attrs) => byFilter(convolution.Conv2DBackpropFilter, inputs, attrs)),
);
export const Conv3DBackpropFilterV2 = reading([1], (inputs, attrs) =>
  byFilter(convolution.Conv3DBackpropFilterV2, inputs, attrs),
);
export const DepthwiseConv2dNativeBackpropFilter = reading([1], (inputs, attrs) =>
  byFilter(convolution.DepthwiseConv2dNativeBackpropFilter, inputs, attrs),
);

function dilationOf(attrs: Attributes): WindowAttrs {
  return {...windowOf(attrs), dilations: spatial(attrs, 'rates')};
}

export const Dilation2DBackpropInput: Executor = ([x, filter, dy], attrs) =>
  run(convolution.Dilation2DBackpropInput, {x, filter, dy}, dilationOf(attrs));
export const Dilation2DBackpropFilter: Executor = ([x, filter, dy], attrs) =>
  run(convolution.Dilation2DBackpropFilter, {x, filter, dy}, dilationOf(attrs));

function unpool(
  contract: Contract<pooling.AvgPoolGradInputs, PoolAttrs>,
  x: Tensor,
  dy: Tensor,
  attrs: Attributes,
): Tensor {
  const window = {
    filterSize: spatial(attrs, 'ksize'),
    strides: spatial(attrs, 'strides'),
    pad: paddingOf(attrs),
  };
  return channelsLast<Tensor>(x, attrs, (input) =>
    run(contract, {dy: toChannelsLast(dy, attrs), input}, window),
  );
}

export const MaxPoolGrad: Executor = ([x, , dy], attrs) => unpool(pooling.MaxPoolGrad, x, dy, attrs);
export const MaxPool3DGrad: Executor = ([x, , dy], attrs) => unpool(pooling.MaxPool3DGrad, x, dy, attrs);
export const AvgPoolGrad = reading([0], ([shape, dy], attrs) =>
  unpool(pooling.AvgPoolGrad, zeros(numbers(shape)), dy, attrs),
);
export const AvgPool3DGrad = reading([0], ([shape, dy], attrs) =>
  unpool(pooling.AvgPool3DGrad, zeros(numbers(shape)), dy, attrs),
);

export const ResizeBilinearGrad: Executor = (
  [dy, images],
  {align_corners = false, half_pixel_centers = false},
) =>
  run(
    resampling.ResizeBilinearGrad,
    {images, dy},
    {alignCorners: align_corners, halfPixelCenters: half_pixel_centers},
  );

export const ResizeNearestNeighborGrad = reading(
  [1],
  ([dy, size], {align_corners = false, half_pixel_centers = false}) =>
    run(
      resampling.ResizeNearestNeighborGrad,
      {images: zeros(dy.shape.toSpliced(1, 2, ...numbers(size))), dy},
      {alignCorners: align_corners, halfPixelCenters: half_pixel_centers},
    ),
);

export const LRNGrad: Executor = ([dy, x, y], {depth_radius = 5, bias = 1, alpha = 1, beta = 0.5}) =>
  run(normalization.LRNGrad, {x, y, dy}, {depthRadius: depth_radius, bias, alpha, beta});

export const BiasAddGrad: Executor = ([dy], attrs) =>
  sum(toChannelsLast(dy, attrs), [...dy.shape.keys()].slice(0, -1));
export const EluGrad: Executor = ([dy, y]) => run(activation.EluGrad, {dy, y}, {});
export const ReluGrad: Executor = ([dy, x]) => where(greater(x, 0), dy, 0);
export const Relu6Grad: Executor = ([dy, x]) => where(logicalAnd(greater(x, 0), less(x, 6)), dy, 0);
export const LeakyReluGrad: Executor = ([dy, x], {alpha = 0.2}) => where(greater(x, 0), dy, mul(dy, alpha));
export const SoftplusGrad: Executor = ([dy, x]) => mul(dy, sigmoid(x));
export const SigmoidGrad: Executor = ([y, dy]) => mul(dy, mul(y, sub(1, y)));
export const TanhGrad: Executor = ([y, dy]) => mul(dy, sub(1, square(y)));
export const SqrtGrad: Executor = ([y, dy]) => div(mul(dy, 0.5), y);
export const RsqrtGrad: Executor = ([y, dy]) => mul(mul(dy, -0.5), mul(y, square(y)));
export const ReciprocalGrad: Executor = ([y, dy]) => neg(mul(dy, square(y)));
