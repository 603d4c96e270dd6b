import {type GradConfig, gradient} from '../core/gradient-registry.js';
import {run} from '../core/tensor.js';
import * as contracts from '../contracts/resampling.js';

function ofResize(forward: contracts.Resize, backward: contracts.ResizeGrad): GradConfig {
  return gradient(forward, {images: (dy, {inputs: {images}, attrs}) => run(backward, {images, dy}, attrs)});
}

function ofResizeGrad(forward: contracts.Resize, backward: contracts.ResizeGrad): GradConfig {
  return gradient(backward, {
    dy: (images, {inputs, attrs}) => run(forward, {images}, {...attrs, size: inputs.dy.shape.slice(1, 3)}),
  });
}

export const resizeBilinearGradient = ofResize(contracts.ResizeBilinear, contracts.ResizeBilinearGrad);
export const resizeBilinearGradGradient = ofResizeGrad(
  contracts.ResizeBilinear,
  contracts.ResizeBilinearGrad,
);
export const resizeNearestNeighborGradient = ofResize(
  contracts.ResizeNearestNeighbor,
  contracts.ResizeNearestNeighborGrad,
);
export const resizeNearestNeighborGradGradient = ofResizeGrad(
  contracts.ResizeNearestNeighbor,
  contracts.ResizeNearestNeighborGrad,
);
