import {kernel} from '../core/contract.js';
import type {BinaryInputs} from '../core/contracts.js';
import {fail} from '../core/errors.js';
import {type MatMulAttrs, matrixProduct} from './geometry/matrix-product.js';

/** Takes two float32 or two int32 inputs. Integer products and sums wrap around. */
export const BatchMatMul = kernel<BinaryInputs, MatMulAttrs>('BatchMatMul', ({a, b}, attrs) => {
  if (a.dtype !== b.dtype || a.dtype === 'bool') {
    fail(`the inputs must both be float32 or int32, but are ${a.dtype} and ${b.dtype}.`);
  }
  return {shape: matrixProduct(a.shape, b.shape, attrs).outShape, dtype: a.dtype};
});
