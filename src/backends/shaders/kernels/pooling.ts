import type {Contract} from '../../../core/contract.js';
import type {KernelConfig} from '../../../core/kernel-registry.js';
import {sizeOf} from '../../../core/shapes.js';
import {equal, select} from '../../../formulas/expression.js';
import {
  Dilation2D,
  Dilation2DBackpropFilter,
  Dilation2DBackpropInput,
} from '../../../contracts/convolution.js';
import {dilationWindow, type PoolAttrs, poolWindow} from '../../../contracts/geometry/window.js';
import * as contracts from '../../../contracts/pooling.js';
import {implement} from '../forms.js';
import {sumOverPixels} from '../routines/filter-gradient.js';
import {averages, locateMaxima, maxima, poolByAxes, routeToWinners, spreadEvenly} from '../routines/pools.js';
import {readImage, writeImage} from '../routines/window.js';

function pooling(contract: contracts.Pooling, pool: typeof averages): KernelConfig {
  return implement(contract, ({x}, attrs, out) => {
    const window = poolWindow(x.shape, attrs);
    writeImage(out, window, (image) => poolByAxes(pool, readImage(x, window), window, image));
  });
}

function maximumGrad(contract: Contract<contracts.MaxPoolGradInputs, PoolAttrs>): KernelConfig {
  return implement(contract, ({dy, input}, attrs, out) => {
    const window = poolWindow(input.shape, attrs);
    const winners = locateMaxima(readImage(input, window), window);
    writeImage(out, window, (image) => routeToWinners(readImage(dy, window), winners, window, image));
  });
}

function averageGrad(contract: Contract<contracts.AvgPoolGradInputs, PoolAttrs>): KernelConfig {
  return implement(contract, ({dy}, attrs, out) => {
    const window = poolWindow(out.shape, attrs);
    writeImage(out, window, (image) => spreadEvenly(readImage(dy, window), window, image));
  });
}

export const maxPoolKernel = pooling(contracts.MaxPool, maxima);
export const maxPool3DKernel = pooling(contracts.MaxPool3D, maxima);
export const maxPoolGradKernel = maximumGrad(contracts.MaxPoolGrad);
export const maxPool3DGradKernel = maximumGrad(contracts.MaxPool3DGrad);

export const avgPoolKernel = pooling(contracts.AvgPool, averages);
export const avgPool3DKernel = pooling(contracts.AvgPool3D, averages);
export const avgPoolGradKernel = averageGrad(contracts.AvgPoolGrad);
export const avgPool3DGradKernel = averageGrad(contracts.AvgPool3DGrad);

export const maxPoolWithArgmaxKernel = implement(
  contracts.MaxPoolWithArgmax,
  ({x}, attrs, [out, indices]) => {
    const window = poolWindow(x.shape, attrs);
    maxima(x, window, out);
    maxima(x, window, indices, undefined, sizeOf(x.shape.slice(attrs.includeBatchInIndex ? 0 : 1)));
  },
);

export const dilation2DKernel = implement(Dilation2D, ({x, filter}, attrs, out) =>
  maxima(x, dilationWindow(x.shape, filter.shape, attrs), out, filter),
);

export const dilation2DBackpropInputKernel = implement(
  Dilation2DBackpropInput,
  ({x, filter, dy}, attrs, out) => {
    const window = dilationWindow(x.shape, filter.shape, attrs);
    routeToWinners(dy, locateMaxima(x, window, filter), window, out);
  },
);

export const dilation2DBackpropFilterKernel = implement(
  Dilation2DBackpropFilter,
  ({x, filter, dy}, attrs, out) => {
    const window = dilationWindow(x.shape, filter.shape, attrs);
    const operands = {dy, winners: locateMaxima(x, window, filter)};
    sumOverPixels(
      out,
      {name: 'dilation gradient', run: 1, window},
      operands,
      ({dy, winners}, input, output) => select(equal(winners.load(output), input), dy.load(output), 0),
    );
  },
);
