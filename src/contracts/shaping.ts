import {kernel} from '../core/contract.js';
import {EVERY_DTYPE} from '../core/contracts.js';
import {parseAxis} from '../core/shapes.js';
import type {TensorInfo} from '../core/types.js';

export const ExpandDims = kernel<{input: TensorInfo}, {dim: number}>(
  'ExpandDims',
  ({input}, {dim}) => {
    const shape = input.shape.slice();
    shape.splice(parseAxis(dim, shape.length + 1), 0, 1);
    return {shape, dtype: input.dtype};
  },
  {view: true, accepts: EVERY_DTYPE},
);
