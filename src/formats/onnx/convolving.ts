import {fail} from '../../core/errors.js';
import {sameShape, showShape} from '../../core/shapes.js';
import type {Tensor} from '../../core/tensor.js';
import {add} from '../../ops/arithmetic.js';
import {conv2d, conv3d, depthwiseConv2d} from '../../ops/convolution.js';
import type {Attributes} from './attributes.js';
import {sliding, slidesOf} from './windows.js';

/** The spatial lengths of a filter in the layout of the kernels. */
export function kernelOf(filter: Tensor, {kernel_shape}: Attributes): number[] {
  const kernel = filter.shape.slice(0, -2);
  if (kernel_shape?.length && !sameShape(kernel, kernel_shape))
    fail(`its attribute kernel_shape=${kernel_shape} does not fit a filter of ${showShape(kernel)}.`);
  return kernel;
}

/** ONNX's Conv, with a filter from `filterOf` or `toKernelLayout`. */
export function convolve(x: Tensor, filter: Tensor, bias: Tensor | undefined, attrs: Attributes): Tensor {
  const {group = 1} = attrs;
  const [inputs, outputs] = filter.shape.slice(-2);
  if (x.shape[1] !== inputs * group)
    fail(
      `the input ${showShape(x.shape)} must have ${inputs * group} channels, for ${group} groups of ${inputs}.`,
    );
  return sliding(
    x,
    slidesOf(x.shape.slice(2), kernelOf(filter, attrs), attrs),
    (image, {taps, strides, dilations, padding}) => {
      const isDepthwise = inputs === 1 && group > 1 && x.rank < 5;
      const weights = filter.reshape([
        ...taps,
        ...(isDepthwise ? [group, outputs / group] : [inputs, outputs]),
      ]) as never;
      const y: Tensor =
        x.rank === 5
          ? conv3d(image, weights, strides as never, padding as never, 'NDHWC', dilations as never)
          : (isDepthwise ? depthwiseConv2d : conv2d)(image, weights, strides, padding, 'NHWC', dilations);
      return bias ? add(y, bias) : y;
    },
  );
}
