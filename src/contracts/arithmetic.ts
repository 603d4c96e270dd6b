import {kernel, like} from '../core/contract.js';
import {binaryKernel, type BinaryInputs, withRole} from '../core/contracts.js';
import {upcastType} from '../core/dtypes.js';
import {fail} from '../core/errors.js';
import {broadcastShapes, sameShape, showShape} from '../core/shapes.js';
import type {TensorInfo} from '../core/types.js';

export const Sub = withRole('subtract', binaryKernel('Sub', ['complex64']));
export const Multiply = withRole('multiply', binaryKernel('Multiply', ['complex64']));
export const FloorDiv = withRole('rounding', binaryKernel('FloorDiv'));
export const Mod = withRole('rounding', binaryKernel('Mod'));
export const Pow = binaryKernel('Pow');
export const Atan2 = binaryKernel('Atan2', [], 'float32');
export const Maximum = binaryKernel('Maximum');
export const Minimum = binaryKernel('Minimum');
export const SquaredDifference = binaryKernel('SquaredDifference');

export const RealDiv = kernel<BinaryInputs>(
  'RealDiv',
  ({a, b}) => {
    if (a.dtype !== b.dtype) fail(`the dtypes ${a.dtype} and ${b.dtype} differ.`);
    return {shape: broadcastShapes(a.shape, b.shape), dtype: upcastType(a.dtype, 'float32')};
  },
  {elementwise: true, accepts: ['complex64'], role: 'divide'},
);

export const BitwiseAnd = kernel<BinaryInputs>(
  'BitwiseAnd',
  ({a, b}) => {
    if (a.dtype !== 'int32' || b.dtype !== 'int32')
      fail(`both inputs must be int32, but are ${a.dtype} and ${b.dtype}.`);
    return {shape: broadcastShapes(a.shape, b.shape), dtype: 'int32'};
  },
  {elementwise: true},
);

export const AddN = kernel<TensorInfo[]>(
  'AddN',
  (terms) => {
    const [first = fail('there must be at least one tensor to add.')] = terms;
    for (const {shape, dtype} of terms) {
      if (dtype !== first.dtype || !sameShape(shape, first.shape)) {
        fail(
          `all tensors must have one dtype and shape, but got ${first.dtype} ${showShape(first.shape)} and ${dtype} ${showShape(shape)}.`,
        );
      }
    }
    return like(first);
  },
  {accepts: ['complex64']},
);
