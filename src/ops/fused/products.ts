import {toTensor} from '../../core/conversion.js';
import {op} from '../../core/operation.js';
import {run, type Tensor} from '../../core/tensor.js';
import type {Tensor3D, Tensor4D, TensorLike} from '../../core/types.js';
import {_FusedMatMul, type Activation, FusedConv2D, FusedDepthwiseConv2D} from '../../contracts/fused.js';
import type {Padding, RoundingMode} from '../../contracts/geometry/window.js';
import {toFloats} from '../arguments/floats.js';
import {asBatch} from '../arguments/windows.js';

/** What follows the product: a bias, and then an activation. */
interface Ending {
  bias?: Tensor | TensorLike;
  activation?: Activation;
  preluActivationWeights?: Tensor;
  leakyreluAlpha?: number;
}

interface ConvolutionArguments<T> extends Ending {
  x: T | TensorLike;
  filter: Tensor4D | TensorLike;
  strides: [number, number] | number;
  pad: Padding;
  dataFormat?: 'NHWC' | 'NCHW';
  dilations?: [number, number] | number;
  dimRoundingMode?: RoundingMode;
}

interface MatMulArguments extends Ending {
  a: Tensor | TensorLike;
  b: Tensor | TensorLike;
  transposeA?: boolean;
  transposeB?: boolean;
}

function endingInputs({bias, preluActivationWeights: weights}: Ending): {
  bias?: Tensor;
  preluActivationWeights?: Tensor;
} {
  return {
    ...(bias != null && {bias: toFloats(bias, 'bias')}),
    ...(weights != null && {preluActivationWeights: toFloats(weights, 'preluActivationWeights')}),
  };
}

function convolve<T extends Tensor>(contract: typeof FusedConv2D, args: ConvolutionArguments<T>): T {
  const {strides, pad, dataFormat = 'NHWC', dimRoundingMode, leakyreluAlpha} = args;
  const [dilations, activation] = [args.dilations ?? [1, 1], args.activation ?? 'linear'];
  const attrs = {strides, pad, dataFormat, dilations, dimRoundingMode, activation, leakyreluAlpha};
  return asBatch(toTensor(args.x, 'x', 'float32'), 4, (x) =>
    run(contract, {x, filter: toTensor(args.filter, 'filter', 'float32'), ...endingInputs(args)}, attrs),
  );
}

/** `conv2d`, a bias and an activation in one kernel. */
export const fusedConv2d = op(
  'fused.conv2d',
  <T extends Tensor3D | Tensor4D>(args: ConvolutionArguments<T>): T => convolve(FusedConv2D, args),
);

/** `depthwiseConv2d`, a bias and an activation in one kernel. */
export const fusedDepthwiseConv2d = op(
  'fused.depthwiseConv2d',
  <T extends Tensor3D | Tensor4D>(args: ConvolutionArguments<T>): T => convolve(FusedDepthwiseConv2D, args),
);

/** `matMul`, a bias and an activation in one kernel. The result is float32. */
export const fusedMatMul = op('fused.matMul', (args: MatMulArguments): Tensor => {
  const {transposeA = false, transposeB = false, leakyreluAlpha} = args;
  const inputs = {a: toFloats(args.a, 'a'), b: toFloats(args.b, 'b'), ...endingInputs(args)};
  return run(_FusedMatMul, inputs, {
    transposeA,
    transposeB,
    activation: args.activation ?? 'linear',
    leakyreluAlpha,
  });
});
