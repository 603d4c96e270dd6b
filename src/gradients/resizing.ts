import {type GradConfig, gradient} from '../core/gradient-registry.js';
import {run} from '../core/tensor.js';
import {
  type Resize,
  ResizeBilinear,
  ResizeBilinearGrad,
  type ResizeGrad,
  ResizeNearestNeighbor,
  ResizeNearestNeighborGrad,
} from '../contracts/resampling.js';

function ofResize(forward: Resize, backward: ResizeGrad): GradConfig {
  return gradient(forward, {images: (dy, {inputs: {images}, attrs}) => run(backward, {images, dy}, attrs)});
}

function ofResizeGrad(forward: Resize, backward: ResizeGrad): GradConfig {
  return gradient(backward, {
    dy: (images, {inputs, attrs}) => run(forward, {images}, {...attrs, size: inputs.dy.shape.slice(1, 3)}),
  });
}

export const resizeBilinearGradient = ofResize(ResizeBilinear, ResizeBilinearGrad);
export const resizeBilinearGradGradient = ofResizeGrad(ResizeBilinear, ResizeBilinearGrad);
export const resizeNearestNeighborGradient = ofResize(ResizeNearestNeighbor, ResizeNearestNeighborGrad);
export const resizeNearestNeighborGradGradient = ofResizeGrad(
  ResizeNearestNeighbor,
  ResizeNearestNeighborGrad,
);
