import {kernel} from '../core/contract.js';
import {fail} from '../core/errors.js';
import {showShape} from '../core/shapes.js';
import type {TensorInfo} from '../core/types.js';

export const Multinomial = kernel<
  {logits: TensorInfo},
  {numSamples: number; seed?: number; normalized: boolean}
>(
  'Multinomial',
  ({logits: {shape}}, {numSamples}) => {
    if (shape.length !== 2 || shape[1] < 2) {
      fail(`the logits must be rows of at least 2 outcomes, but have shape ${showShape(shape)}.`);
    }
    return {shape: [shape[0], numSamples], dtype: 'int32'};
  },
  {impure: true},
);
