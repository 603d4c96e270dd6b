import {Add} from '../core/contracts.js';
import {toMatchingTensors} from '../core/conversion.js';
import {op} from '../core/operation.js';
import {run, type Tensor} from '../core/tensor.js';
import type {TensorLike} from '../core/types.js';

/** `a + b`, broadcast. */
export const add = op('add', <T extends Tensor>(a: Tensor | TensorLike, b: Tensor | TensorLike): T =>
  run(Add, toMatchingTensors(a, b), {}),
);
