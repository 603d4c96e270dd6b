import {kernel, multiKernel} from '../core/contract.js';
import type {UnaryInputs} from '../core/contracts.js';
import {moves} from '../core/moves.js';
import {parseAxis} from '../core/shapes.js';
import type {TensorInfo} from '../core/types.js';
import {checkParts} from './checks.js';
import {reducedShape} from './geometry/lanes.js';
import {
  resolveSlice,
  resolveStridedSlice,
  type SliceAttributes,
  splitLengths,
  type StridedSliceAttributes,
} from './geometry/slices.js';

export const Slice = kernel<UnaryInputs, SliceAttributes>(
  'Slice',
  ({x}, attrs) => ({shape: resolveSlice(x.shape, attrs).size, dtype: x.dtype}),
  {...moves, role: 'slice'},
);

export const StridedSlice = kernel<UnaryInputs, StridedSliceAttributes>(
  'StridedSlice',
  ({x}, attrs) => ({shape: resolveStridedSlice(x.shape, attrs).shape, dtype: x.dtype}),
  moves,
);

export const SplitV = multiKernel<UnaryInputs, {numOrSizeSplits: number | number[]; axis: number}>(
  'SplitV',
  ({x: {shape, dtype}}, {numOrSizeSplits, axis}) => {
    const at = parseAxis(axis, shape.length);
    return splitLengths(shape, numOrSizeSplits, at).map((part) => ({
      shape: shape.map((length, each) => (each === at ? part : length)),
      dtype,
    }));
  },
  {...moves, role: 'split'},
);

export const Unpack = multiKernel<{value: TensorInfo}, {axis: number}>(
  'Unpack',
  ({value: {shape, dtype}}, {axis}) => {
    const part = {shape: reducedShape(shape, axis), dtype};
    return Array.from({length: checkParts(shape[parseAxis(axis, shape.length)])}, () => part);
  },
  {...moves, role: 'unstack'},
);
