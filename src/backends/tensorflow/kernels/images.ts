import type {KernelConfig} from '../../../core/kernel-registry.js';
import type {ResizeOptions} from '../../../contracts/geometry/resampling.js';
import {LRN} from '../../../contracts/normalization.js';
import * as contracts from '../../../contracts/resampling.js';
import {cropAndResizeKernel as cpuCropAndResize} from '../../cpu/kernels/warping.js';
import {call, constant, type OpAttributes} from '../eager.js';
import {borrow, FLOATS, implement, NUMBERS} from '../forms.js';

function resizeAttributes({alignCorners, halfPixelCenters}: ResizeOptions): OpAttributes {
  return {align_corners: Boolean(alignCorners), half_pixel_centers: Boolean(halfPixelCenters)};
}

function resize(contract: contracts.Resize): KernelConfig {
  return implement(contract, NUMBERS, ({images}, attrs) =>
    call(contract.name, [images.handle, constant(attrs.size)], resizeAttributes(attrs)),
  );
}

export const resizeBilinearKernel = resize(contracts.ResizeBilinear);
export const resizeNearestNeighborKernel = resize(contracts.ResizeNearestNeighbor);

export const resizeBilinearGradKernel = implement(
  contracts.ResizeBilinearGrad,
  FLOATS,
  ({images, dy}, attrs) => call('ResizeBilinearGrad', [dy.handle, images.handle], resizeAttributes(attrs)),
);

export const resizeNearestNeighborGradKernel = implement(
  contracts.ResizeNearestNeighborGrad,
  FLOATS,
  ({images, dy}, attrs) =>
    call(
      'ResizeNearestNeighborGrad',
      [dy.handle, constant(images.shape.slice(1, 3))],
      resizeAttributes(attrs),
    ),
);

// TensorFlow's rounding carries the last row and column out of the image at some sizes, such as 480 to 192.
export const cropAndResizeKernel = borrow(cpuCropAndResize);

export const transformKernel = implement(
  contracts.Transform,
  FLOATS,
  ({image, transforms}, {interpolation, fillMode, fillValue}, out) =>
    call(
      'ImageProjectiveTransformV3',
      [image.handle, transforms.handle, constant(out.shape.slice(1, 3)), constant(fillValue ?? 0, 'float32')],
      {interpolation: interpolation.toUpperCase(), fill_mode: fillMode.toUpperCase()},
    ),
);

export const lrnKernel = implement(LRN, FLOATS, ({x}, {depthRadius, bias, alpha, beta}) =>
  call('LRN', [x.handle], {
    depth_radius: depthRadius,
    bias: {float: bias},
    alpha: {float: alpha},
    beta: {float: beta},
  }),
);
