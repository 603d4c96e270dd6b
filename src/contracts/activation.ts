import {kernel, like} from '../core/contract.js';
import {type UnaryInputs, withRole} from '../core/contracts.js';
import {fail} from '../core/errors.js';
import {broadcastShapes} from '../core/shapes.js';
import type {TensorInfo} from '../core/types.js';
import {unaryKernel} from './math.js';

/** The constants that make SELU keep a mean of 0 and a variance of 1. */
export const SELU_SCALE = 1.0507009873554805;
export const SELU_SCALE_ALPHA = 1.7580993408473768;

export const Relu = unaryKernel('Relu');
export const Relu6 = unaryKernel('Relu6');
export const Elu = unaryKernel('Elu', 'float32');
export const Selu = unaryKernel('Selu', 'float32');
export const Sigmoid = unaryKernel('Sigmoid', 'float32');
export const Softplus = unaryKernel('Softplus', 'float32');
export const LeakyRelu = unaryKernel<{alpha: number}>('LeakyRelu', 'float32');
export const Step = withRole('rounding', unaryKernel<{alpha: number}>('Step'));

export const Prelu = kernel<{x: TensorInfo; alpha: TensorInfo}>(
  'Prelu',
  ({x, alpha}) => ({shape: broadcastShapes(x.shape, alpha.shape), dtype: 'float32'}),
  {elementwise: true},
);

export const EluGrad = kernel<{dy: TensorInfo; y: TensorInfo}>(
  'EluGrad',
  ({dy, y}) => ({shape: broadcastShapes(dy.shape, y.shape), dtype: 'float32'}),
  {elementwise: true},
);

export const ClipByValue = kernel<UnaryInputs, {clipValueMin: number; clipValueMax: number}>(
  'ClipByValue',
  ({x}, {clipValueMin, clipValueMax}) => {
    if (typeof clipValueMin === 'object' || typeof clipValueMax === 'object')
      fail('the bounds must be numbers. For tensors, use maximum and minimum.');
    return clipValueMin <= clipValueMax
      ? like(x)
      : fail(`the minimum ${clipValueMin} must not be above the maximum ${clipValueMax}.`);
  },
  {elementwise: true},
);
