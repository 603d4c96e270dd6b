// Padding takes no part in a pool. An average is over the taps inside the input, and 0 if there are none.
// A maximum is the first tap greater than the lowest value of the dtype (-Infinity, -2^31 or false) and than all
// taps before it, so NaN is ignored. Where there is none it is that lowest value, has the index -1 and no gradient.
import {type Contract, kernel, like, multiKernel} from '../core/contract.js';
import {type UnaryInputs, withRole} from '../core/contracts.js';
import type {DataType} from '../core/dtypes.js';
import {fail} from '../core/errors.js';
import type {Spec, TensorInfo} from '../core/types.js';
import {requireDataType, requireShape} from './checks.js';
import {
  checkStridesOrDilations,
  perAxis,
  type PoolAttrs,
  poolWindow,
  slideWindow,
  type Window,
  type WindowAttrs,
} from './geometry/window.js';

export type Pooling = Contract<UnaryInputs, PoolAttrs>;
export type AvgPoolGradInputs = {dy: TensorInfo; input: TensorInfo};
export type MaxPoolGradInputs = AvgPoolGradInputs & {output?: TensorInfo};

/** Where the search for a maximum starts. */
export function lowestValue(dtype: DataType): number {
  return dtype === 'float32' ? -Infinity : dtype === 'int32' ? -(2 ** 31) : 0;
}

function pooling(name: string, rank: number, dtype?: DataType): Pooling {
  return kernel(name, ({x}, attrs): Spec => {
    if (dtype) requireDataType(dtype, {x});
    return {shape: poolWindow(x.shape, attrs, rank).outShape, dtype: x.dtype};
  });
}

function poolingGrad<I extends AvgPoolGradInputs>(name: string, rank: number): Contract<I, PoolAttrs> {
  return kernel<I, PoolAttrs>(name, ({dy, input}, attrs) => {
    requireDataType('float32', {dy, input});
    requireShape(dy, poolWindow(input.shape, attrs, rank).outShape, 'dy');
    return like(input);
  });
}

export const MaxPool = withRole('maxPool', pooling('MaxPool', 2));
export const MaxPool3D = pooling('MaxPool3D', 3);
export const AvgPool = pooling('AvgPool', 2, 'float32');
export const AvgPool3D = pooling('AvgPool3D', 3, 'float32');

export const MaxPoolGrad = poolingGrad<MaxPoolGradInputs>('MaxPoolGrad', 2);
export const MaxPool3DGrad = poolingGrad<MaxPoolGradInputs>('MaxPool3DGrad', 3);
export const AvgPoolGrad = poolingGrad<AvgPoolGradInputs>('AvgPoolGrad', 2);
export const AvgPool3DGrad = poolingGrad<AvgPoolGradInputs>('AvgPool3DGrad', 3);

/** The maxima, and the flat index of each in its image or, with `includeBatchInIndex`, in all of `x`. */
export const MaxPoolWithArgmax = multiKernel<UnaryInputs, PoolAttrs & {includeBatchInIndex?: boolean}>(
  'MaxPoolWithArgmax',
  ({x}, attrs) => {
    const shape = poolWindow(x.shape, attrs, 2).outShape;
    return [
      {shape, dtype: x.dtype},
      {shape, dtype: 'int32'},
    ];
  },
);

export type GeneralPoolAttrs = Omit<WindowAttrs, 'dataFormat'> & {
  windowShape: number | number[];
  poolingType: 'avg' | 'max';
};

/** The window of `Pool`, which may have strides or dilations. */
export function generalPoolWindow(inShape: number[], attrs: GeneralPoolAttrs): Window {
  if (attrs.poolingType !== 'avg' && attrs.poolingType !== 'max') {
    fail(`the pooling type must be 'avg' or 'max', but got '${attrs.poolingType}'.`);
  }
  const window = slideWindow(inShape, perAxis(attrs.windowShape, 2, 'window shape'), attrs);
  checkStridesOrDilations(window.strides, window.dilations);
  return window;
}

/** Either pool of two axes. Where it is dilated, its padding counts as zeros. */
export const Pool = kernel<{input: TensorInfo}, GeneralPoolAttrs>('Pool', ({input}, attrs) => {
  if (attrs.poolingType === 'avg') requireDataType('float32', {input});
  return {shape: generalPoolWindow(input.shape, attrs).outShape, dtype: input.dtype};
});
