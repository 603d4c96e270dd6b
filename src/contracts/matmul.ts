import {kernel, like} from '../core/contract.js';
import type {BinaryInputs} from '../core/contracts.js';
import {fail} from '../core/errors.js';
import {moves} from '../core/moves.js';
import {showShape} from '../core/shapes.js';
import type {TensorInfo} from '../core/types.js';
import {requireDataType, requireRank} from './checks.js';
import {parseEquation} from './geometry/einsum-equation.js';
import {type MatMulAttrs, matrixProduct} from './geometry/matrix-product.js';

/** Takes two float32 or two int32 inputs. Integer products and sums wrap around. */
export const BatchMatMul = kernel<BinaryInputs, MatMulAttrs>(
  'BatchMatMul',
  ({a, b}, attrs) => {
    if (a.dtype !== b.dtype || a.dtype === 'bool') {
      fail(`the inputs must both be float32 or int32, but are ${a.dtype} and ${b.dtype}.`);
    }
    return {shape: matrixProduct(a.shape, b.shape, attrs).outShape, dtype: a.dtype};
  },
  {role: 'matMul'},
);

/** Takes inputs that are all float32 or all int32. */
export const Einsum = kernel<TensorInfo[], {equation: string}>('Einsum', (inputs, {equation}) => {
  const operands = Object.values(inputs);
  const {output, lengths} = parseEquation(
    equation,
    operands.map(({shape}) => shape),
  );
  const dtypes = operands.map(({dtype}) => dtype);
  if (dtypes.some((dtype) => dtype !== dtypes[0] || dtype === 'bool')) {
    fail(`the inputs must all be float32 or int32, but are ${dtypes.join(', ')}.`);
  }
  return {shape: output.map((label) => lengths[label]), dtype: dtypes[0]};
});

export type BandPartInputs = {input: TensorInfo; numLower: TensorInfo; numUpper: TensorInfo};

export const MatrixBandPart = kernel<BandPartInputs>(
  'MatrixBandPart',
  ({input, numLower, numUpper}) => {
    if (input.shape.length < 2)
      fail(`the input needs rank 2 or more, but its shape is ${showShape(input.shape)}.`);
    requireDataType('int32', {numLower, numUpper});
    requireRank(numLower, 0, 'numLower');
    requireRank(numUpper, 0, 'numUpper');
    return like(input);
  },
  moves,
);
