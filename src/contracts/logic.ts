import {kernel} from '../core/contract.js';
import {binaryKernel, EVERY_DTYPE} from '../core/contracts.js';
import {fail} from '../core/errors.js';
import {moveByIndices} from '../core/moves.js';
import {broadcastShapes} from '../core/shapes.js';
import type {TensorInfo} from '../core/types.js';
import {unaryKernel} from './math.js';

export const Equal = binaryKernel('Equal', EVERY_DTYPE, 'bool');
export const NotEqual = binaryKernel('NotEqual', EVERY_DTYPE, 'bool');
export const Less = binaryKernel('Less', ['string'], 'bool');
export const LessEqual = binaryKernel('LessEqual', ['string'], 'bool');
export const Greater = binaryKernel('Greater', ['string'], 'bool');
export const GreaterEqual = binaryKernel('GreaterEqual', ['string'], 'bool');
export const LogicalAnd = binaryKernel('LogicalAnd', [], 'bool');
export const LogicalOr = binaryKernel('LogicalOr', [], 'bool');
export const LogicalXor = binaryKernel('LogicalXor', [], 'bool');
export const LogicalNot = unaryKernel('LogicalNot', 'bool');
export const IsNan = unaryKernel('IsNan', 'bool');
export const IsInf = unaryKernel('IsInf', 'bool');
export const IsFinite = unaryKernel('IsFinite', 'bool');

export const Select = kernel<{condition: TensorInfo; t: TensorInfo; e: TensorInfo}>(
  'Select',
  ({condition, t, e}) => {
    if (condition.dtype !== 'bool') fail(`the condition must be bool, but is ${condition.dtype}.`);
    if (t.dtype !== e.dtype) fail(`the dtypes ${t.dtype} and ${e.dtype} differ.`);
    return {shape: broadcastShapes(condition.shape, broadcastShapes(t.shape, e.shape)), dtype: t.dtype};
  },
  {accepts: EVERY_DTYPE, elementwise: true, runBoxed: moveByIndices},
);
