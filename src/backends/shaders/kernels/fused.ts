import {fusedEpilogue} from '../../../compiler/fused-epilogue.js';
import type {Each} from '../../../core/contract.js';
import {type Composite} from '../../../core/kernel-forms.js';
import type {KernelConfig} from '../../../core/kernel-registry.js';
import * as contracts from '../../../contracts/fused.js';
import {fusedConv2D, fusedDepthwiseConv2D, fusedMatMul} from '../../composites/fused.js';
import {implement, implementComposite} from '../forms.js';
import type {Operand} from '../operand.js';
import {convolve, convolveDepthwise, multiplyMatrices} from '../routines/products.js';

/** One pass when it is called by itself. The compiler takes it apart, to fuse more of what follows. */
function implementFused<I, A>(
  contract: contracts.Fused<I, A>,
  product: (
    inputs: Each<I & contracts.FusedInputs, Operand>,
    attrs: A & contracts.FusedAttrs,
    out: Operand,
  ) => void,
  composite: Composite<I & contracts.FusedInputs, A & contracts.FusedAttrs, false>,
): KernelConfig {
  const config = implement(contract, (inputs, attrs, out) =>
    product(inputs, attrs, {...out, epilogue: fusedEpilogue(inputs, attrs, out)}),
  );
  return {...config, expand: implementComposite(contract, composite).expand};
}

export const fusedMatMulKernel = implementFused(contracts._FusedMatMul, multiplyMatrices, fusedMatMul);
export const fusedConv2DKernel = implementFused(contracts.FusedConv2D, convolve, fusedConv2D);
export const fusedDepthwiseConv2DKernel = implementFused(
  contracts.FusedDepthwiseConv2D,
  convolveDepthwise,
  fusedDepthwiseConv2D,
);
