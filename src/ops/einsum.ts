import {Einsum} from '../contracts/matmul.js';
import {outputsOf} from '../core/contract.js';
import {asDataType, toTensors} from '../core/conversion.js';
import {type DataType, upcastType} from '../core/dtypes.js';
import {op} from '../core/operation.js';
import type {Tensor} from '../core/tensor.js';
import {einsum as multiplyOut} from './decompositions/einsum.js';

/**
 * Products and sums over labelled axes, as in 'bij,bjk->bik'. It takes any number of inputs, ellipses and repeated labels.
 * @example
 * tf.einsum('ij,j->i', tf.tensor([[1, 2], [3, 4]]), tf.tensor([1, 1])).arraySync(); // [3, 7]
 */
export const einsum = op('einsum', (equation: string, ...tensors: Tensor[]): Tensor => {
  const given = toTensors(tensors, 'tensors');
  const dtype = given.reduce<DataType>((widest, x) => upcastType(widest, x.dtype), 'int32');
  const inputs = given.map((x) => asDataType(x, dtype));
  outputsOf(Einsum, inputs, {equation});
  // Running the steps here puts each on the tape, so the gradient repeats none of them.
  return multiplyOut(inputs, {equation});
});
