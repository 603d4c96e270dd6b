// DynamicQuantize and IntegerMatMul as other kernels.
import type {Each} from '../../core/contract.js';
import type {Tensor} from '../../core/tensor.js';
import type {IntegerMatMulAttrs, IntegerMatMulInputs} from '../../contracts/quantized.js';
import {clipByValue} from '../activation.js';
import {add, div, maximum, minimum, sub} from '../arithmetic.js';
import {equal, where} from '../logic.js';
import {neg, round} from '../math.js';
import {matMul} from '../matmul.js';
import {max, min} from '../reduction.js';

export function quantizeInSteps({x}: {x: Tensor}): Tensor[] {
  const [low, high] = [minimum(min(x), 0), maximum(max(x), 0)];
  const scale = where(equal(low, high), 1, div(sub(high, low), 255));
  const zero = clipByValue(round(div(neg(low), scale)), 0, 255);
  return [clipByValue(add(round(div(x, scale)), zero), 0, 255).cast('int32'), scale, zero.cast('int32')];
}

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
