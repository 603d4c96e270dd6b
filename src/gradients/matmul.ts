import {gradient} from '../core/gradient-registry.js';
import {sizeOf} from '../core/shapes.js';
import type {Tensor} from '../core/tensor.js';
import type {TensorInfo} from '../core/types.js';
import {BatchMatMul, Einsum, MatrixBandPart} from '../contracts/matmul.js';
import {bandPart} from '../ops/decompositions/band-part.js';
import {einsum} from '../ops/decompositions/einsum.js';
import {matMul} from '../ops/matmul.js';
import {unbroadcast} from './shared/unbroadcast.js';
import {through} from './shared/through.js';

function stackedRows(x: Tensor): Tensor {
  return x.rank === 2 ? x : x.reshape([sizeOf(x.shape.slice(0, -1)), x.shape[x.rank - 1]]);
}

export const batchMatMulGradient = gradient(BatchMatMul, {
  a: (dy, {inputs: {a, b}, attrs: {transposeA, transposeB}}) =>
    unbroadcast(transposeA ? matMul(b, dy, transposeB, true) : matMul(dy, b, false, !transposeB), a.shape),
  b: (dy, {inputs: {a, b}, attrs: {transposeA, transposeB}}) => {
    // Where one matrix serves the whole batch, one tall product does the sum over the batch too.
    const [left, flow] = b.rank === 2 && !transposeA ? [stackedRows(a), stackedRows(dy)] : [a, dy];
    return unbroadcast(
      transposeB ? matMul(flow, left, true, transposeA) : matMul(left, flow, !transposeA),
      b.shape,
    );
  },
});

export const einsumGradient = gradient(Einsum, (dy, call, index) =>
  through<TensorInfo[], {equation: string}>(einsum, index)(dy, call),
);

export const matrixBandPartGradient = gradient(MatrixBandPart, {
  input: (dy, {inputs}) => bandPart({...inputs, input: dy}),
});
