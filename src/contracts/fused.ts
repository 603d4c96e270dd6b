// A product, then a bias, then an activation, in one float32 kernel.
import {type Contract, kernel} from '../core/contract.js';
import type {BinaryInputs} from '../core/contracts.js';
import {fail} from '../core/errors.js';
import type {Spec, TensorInfo} from '../core/types.js';
import {requireBroadcast, requireDataType} from './checks.js';
import {Conv2D, type ConvolutionInputs, DepthwiseConv2dNative} from './convolution.js';
import type {MatMulAttrs} from './geometry/matrix-product.js';
import type {WindowAttrs} from './geometry/window.js';
import {BatchMatMul} from './matmul.js';

const ACTIVATIONS = ['linear', 'relu', 'prelu', 'elu', 'relu6', 'leakyrelu', 'sigmoid'] as const;

export type Activation = (typeof ACTIVATIONS)[number];
/** Those that a bundle leaves out unless a model or the program may fuse them. */
export type RareActivation = Exclude<Activation, 'linear' | 'relu' | 'relu6'>;
export type FusedInputs = {bias?: TensorInfo; preluActivationWeights?: TensorInfo};
export type FusedAttrs = {activation?: Activation; leakyreluAlpha?: number; dataFormat?: string};
export type Fused<I, A> = Contract<I & FusedInputs, A & FusedAttrs>;

/** The slope of 'leakyrelu' where none is given. */
export const DEFAULT_LEAKY_ALPHA = 0.2;

/** The shape with which a bias or the prelu weights broadcast to the output. A vector runs over the channels. */
export function fusedOperandShape({shape}: Spec, {dataFormat}: FusedAttrs): number[] {
  return dataFormat === 'NCHW' && shape.length === 1 ? [shape[0], 1, 1] : shape;
}

function fused<I, A>(name: string, product: Contract<I, A>): Fused<I, A> {
  return kernel(name, (inputs, attrs): Spec => {
    const out = product.rule(inputs, attrs) as Spec;
    const {bias, preluActivationWeights: weights} = inputs as Record<keyof FusedInputs, Spec | undefined>;
    const {activation = 'linear'} = attrs;
    if (!ACTIVATIONS.includes(activation)) {
      fail(`the activation must be one of ${ACTIVATIONS.join(', ')}, but got '${activation}'.`);
    }
    if (activation === 'prelu' && !weights) fail(`the activation 'prelu' needs preluActivationWeights.`);
    requireDataType('float32', inputs as Record<string, Spec>);
    if (bias) requireBroadcast(fusedOperandShape(bias, attrs), out.shape, 'bias');
    if (weights) requireBroadcast(fusedOperandShape(weights, attrs), out.shape, 'preluActivationWeights');
    return out;
  });
}

export const _FusedMatMul = fused<BinaryInputs, MatMulAttrs>('_FusedMatMul', BatchMatMul);
export const FusedConv2D = fused<ConvolutionInputs, WindowAttrs>('FusedConv2D', Conv2D);
export const FusedDepthwiseConv2D = fused<ConvolutionInputs, WindowAttrs>(
  'FusedDepthwiseConv2D',
  DepthwiseConv2dNative,
);
