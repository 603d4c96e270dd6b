import type {KernelConfig} from '../../../core/kernel-registry.js';
import {linearTable, nearestTable, type ResizeOptions} from '../../../contracts/geometry/resampling.js';
import {
  ResizeBilinear,
  ResizeBilinearGrad,
  type ResizeGrad,
  ResizeNearestNeighbor,
  ResizeNearestNeighborGrad,
} from '../../../contracts/resampling.js';
import {implement, withEpilogue} from '../forms.js';
import {resize} from '../loops/resizing.js';
import {type Link, spread} from '../loops/spreading.js';

export const resizeBilinearKernel = withEpilogue(
  implement(ResizeBilinear, ({images}, attrs, out, launcher) =>
    resize(launcher, images, 'bilinear', attrs, out),
  ),
);

export const resizeNearestNeighborKernel = withEpilogue(
  implement(ResizeNearestNeighbor, ({images}, attrs, out, launcher) =>
    resize(launcher, images, 'nearest', attrs, out),
  ),
);

function resizeGrad(
  contract: ResizeGrad,
  linksOf: (input: number, output: number, options: ResizeOptions) => Link[],
): KernelConfig {
  return implement(contract, ({dy}, attrs, out, launcher) => {
    const axes = [1, 2].map((axis) => {
      const [input, output] = [out.shape[axis], dy.shape[axis]];
      return {input, output, links: linksOf(input, output, attrs)};
    });
    spread(launcher, dy, axes, out.shape[3], out);
  });
}

export const resizeBilinearGradKernel = resizeGrad(ResizeBilinearGrad, (...axis) => {
  const {lower, upper, fraction} = linearTable(...axis);
  return [...fraction].flatMap((weight, output) => [
    {input: lower[output], output, weight: 1 - weight},
    {input: upper[output], output, weight},
  ]);
});

export const resizeNearestNeighborGradKernel = resizeGrad(ResizeNearestNeighborGrad, (...axis) =>
  [...nearestTable(...axis)].map((input, output) => ({input, output, weight: 1})),
);
