import type {Contract} from '../../../core/contract.js';
import type {KernelConfig} from '../../../core/kernel-registry.js';
import {type PoolAttrs, poolWindow} from '../../../contracts/geometry/window.js';
import {
  AvgPool,
  AvgPool3D,
  AvgPool3DGrad,
  AvgPoolGrad,
  type AvgPoolGradInputs,
  MaxPool,
  MaxPool3D,
  MaxPool3DGrad,
  MaxPoolGrad,
  type MaxPoolGradInputs,
  MaxPoolWithArgmax,
  type Pooling,
} from '../../../contracts/pooling.js';
import {implement, withEpilogue} from '../forms.js';
import {pool, shareOf} from '../loops/pooling.js';
import {spread, windowLinks} from '../loops/spreading.js';
import {layoutOf} from '../loops/window-layout.js';
import {searchWindows} from '../loops/window-search.js';

function forward(contract: Pooling, type: 'average' | 'maximum'): KernelConfig {
  return withEpilogue(
    implement(contract, ({x}, attrs, out, launcher) =>
      pool(launcher, x, poolWindow(x.shape, attrs), type, out),
    ),
  );
}

function maximumGrad(contract: Contract<MaxPoolGradInputs, PoolAttrs>): KernelConfig {
  return implement(contract, ({dy, input: x}, attrs, dx, launcher) =>
    searchWindows(launcher, {x, dy, dx}, poolWindow(x.shape, attrs)),
  );
}

function averageGrad(contract: Contract<AvgPoolGradInputs, PoolAttrs>): KernelConfig {
  return implement(contract, ({dy}, attrs, dx, launcher) => {
    const {axes, channels} = layoutOf(poolWindow(dx.shape, attrs));
    const linked = axes.slice(2 - dx.shape.length).map((axis) => ({
      input: axis.input,
      output: axis.output,
      links: windowLinks(axis, (output) => shareOf(axis, output)),
    }));
    spread(launcher, dy, linked, channels, dx);
  });
}

export const maxPoolKernel = forward(MaxPool, 'maximum');
export const maxPool3DKernel = forward(MaxPool3D, 'maximum');
export const maxPoolGradKernel = maximumGrad(MaxPoolGrad);
export const maxPool3DGradKernel = maximumGrad(MaxPool3DGrad);

export const avgPoolKernel = forward(AvgPool, 'average');
export const avgPool3DKernel = forward(AvgPool3D, 'average');
export const avgPoolGradKernel = averageGrad(AvgPoolGrad);
export const avgPool3DGradKernel = averageGrad(AvgPool3DGrad);

export const maxPoolWithArgmaxKernel = implement(
  MaxPoolWithArgmax,
  ({x}, attrs, [maxima, indices], launcher) =>
    searchWindows(
      launcher,
      {x, maxima, indices, countsImages: attrs.includeBatchInIndex},
      poolWindow(x.shape, attrs),
    ),
);
