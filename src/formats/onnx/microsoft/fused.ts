// Products with a scale, transposes or an activation folded in, as ONNX Runtime's optimizer writes them.
import type {Tensor} from '../../../core/tensor.js';
import {clipByValue} from '../../../ops/activation.js';
import {add, mul} from '../../../ops/arithmetic.js';
import {matMul} from '../../../ops/matmul.js';
import {activationsOf} from '../activations.js';
import {convolve} from '../convolving.js';
import type {Executor} from '../executor.js';
import {Gemm} from '../executors/matrices.js';
import {filtering, filterOf} from '../filters.js';
import {moveAxis} from '../layouts.js';
import {product} from '../products.js';

function activated(x: Tensor, name: string | undefined, [alpha, beta]: number[]): Tensor {
  if (!name) return x;
  if (name === 'Clip') return clipByValue(x, alpha, beta);
  return activationsOf([name], {activation_alpha: [alpha], activation_beta: [beta]})[0](x);
}

export const FusedConv = filtering(([x, filter, bias, residual], attrs, _, node) => {
  const y = convolve(x, filterOf(node, filter), bias, attrs);
  return activated(residual ? add(y, residual) : y, attrs.activation, attrs.activation_params ?? []);
});

// Here the parameters are single numbers, where the recurrent ops have lists of the same names.
export const FusedGemm: Executor = (inputs, attrs, ...rest) =>
  activated(
    Gemm(inputs, attrs, ...rest) as Tensor,
    attrs.activation,
    [attrs.activation_alpha, attrs.activation_beta].flat(),
  );

export const FusedMatMul: Executor = ([a, b], {alpha = 1, transA, transB, transBatchA, transBatchB}) => {
  const [left, right] = [
    transBatchA ? moveAxis(a, 0, a.rank - 2) : a,
    transBatchB ? moveAxis(b, 0, b.rank - 2) : b,
  ];
  const [turnsA, turnsB] = [Boolean(transA), Boolean(transB)];
  // A vector is its own transpose.
  const turned = (x: Tensor, turns: boolean): Tensor =>
    turns && x.rank > 1 ? moveAxis(x, x.rank - 1, x.rank - 2) : x;
  const y =
    a.rank > 1 && b.rank > 1
      ? matMul(left, right, turnsA, turnsB)
      : product(turned(left, turnsA), turned(right, turnsB));
  return alpha === 1 ? y : mul(y, alpha);
};

export const TransposeMatMul = FusedMatMul;
