import {dynamic, kernel, like, multiKernel} from '../core/contract.js';
import {EVERY_DTYPE, type UnaryInputs} from '../core/contracts.js';
import {fail} from '../core/errors.js';
import {parseAxis, sameShape, showShape, sizeOf} from '../core/shapes.js';
import type {Spec, TensorInfo} from '../core/types.js';
import {checkCount, requireDataType} from './checks.js';

/** Values and indices, greatest first whatever `sorted` says. The first of equals comes first, and NaN is greatest. */
export const TopK = multiKernel<UnaryInputs, {k: number; sorted?: boolean}>('TopK', ({x}, {k}) => {
  if (checkCount(k, 'k') > (x.shape.at(-1) ?? -1)) {
    fail(`the last axis of the shape ${showShape(x.shape)} does not have ${k} elements.`);
  }
  const shape = [...x.shape.slice(0, -1), k];
  return [
    {shape, dtype: x.dtype},
    {shape, dtype: 'int32'},
  ];
});

export const Unique = multiKernel<UnaryInputs, {axis: number}>(
  'Unique',
  ({x}, {axis}) => {
    parseAxis(axis, x.shape.length);
    return dynamic;
  },
  {accepts: EVERY_DTYPE},
);

export type SearchInputs = {sortedSequence: TensorInfo; values: TensorInfo};

function places({sortedSequence, values}: {sortedSequence: Spec; values: Spec}): Spec {
  const [sorted, sought] = [sortedSequence.shape, values.shape];
  if (
    sorted.length === 0 ||
    sought.length === 0 ||
    sizeOf(sorted.slice(0, -1)) !== sizeOf(sought.slice(0, -1))
  ) {
    fail(`the sequence ${showShape(sorted)} and the values ${showShape(sought)} must have as many rows.`);
  }
  return like(values, 'int32');
}

export const SearchSorted = kernel<SearchInputs, {side: 'left' | 'right'}>(
  'SearchSorted',
  (inputs, {side}) =>
    side === 'left' || side === 'right' ? places(inputs) : fail(`the side '${side}' is not left or right.`),
);

export const LowerBound = kernel<SearchInputs>('LowerBound', places);

export const UpperBound = kernel<SearchInputs>('UpperBound', places);

export type BincountInputs = {x: TensorInfo; weights: TensorInfo};

function bins(x: Spec, weights: Spec, rows: number[], size: number): Spec {
  requireDataType('int32', {x});
  requireDataType(['float32', 'int32'], {weights});
  if (sizeOf(weights.shape) > 0 && !sameShape(weights.shape, x.shape)) {
    fail(`the weights must be empty or of shape ${showShape(x.shape)}, but are ${showShape(weights.shape)}.`);
  }
  return {shape: [...rows, checkCount(size, 'size')], dtype: weights.dtype};
}

/** Values from `size` up are left out, and negative ones are errors, in this and in `DenseBincount`. */
export const Bincount = kernel<BincountInputs, {size: number}>('Bincount', ({x, weights}, {size}) =>
  bins(x, weights, [], size),
);

export const DenseBincount = kernel<BincountInputs, {size: number; binaryOutput?: boolean}>(
  'DenseBincount',
  ({x, weights}, {size}) => {
    if (x.shape.length > 2) fail(`the input must have at most 2 axes, but is ${showShape(x.shape)}.`);
    return bins(x, weights, x.shape.slice(0, -1), size);
  },
);
