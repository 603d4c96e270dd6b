// IntegerMatMul as other kernels.
import type {Each} from '../../core/contract.js';
import type {Tensor} from '../../core/tensor.js';
import type {IntegerMatMulAttrs, IntegerMatMulInputs} from '../../contracts/quantized.js';
import {sub} from '../arithmetic.js';
import {matMul} from '../matmul.js';

export function multiplyCentered(
  {a, b, aZero, bZero}: Each<IntegerMatMulInputs, Tensor>,
  {transposeB}: IntegerMatMulAttrs,
): Tensor {
  const rows = a.reshape([-1, a.shape[a.rank - 1]]);
  const product = matMul(
    aZero ? sub(rows, aZero.reshape([])) : rows,
    bZero ? sub(b, bZero.reshape(transposeB ? [bZero.size, 1] : [bZero.size])) : b,
    false,
    transposeB,
  );
  return product.reshape(a.shape.with(-1, product.shape[1] as number));
}
