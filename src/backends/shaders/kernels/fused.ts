import type {Each} from '../../../core/contract.js';
import {type Composite} from '../../../core/kernel-forms.js';
import type {KernelConfig} from '../../../core/kernel-registry.js';
import {
  eluFormula,
  leakyReluFormula,
  preluFormula,
  relu6Formula,
  reluFormula,
  sigmoidFormula,
} from '../../../formulas/activation.js';
import {addFormula} from '../../../formulas/arithmetic.js';
import {
  _FusedMatMul,
  DEFAULT_LEAKY_ALPHA,
  type Fused,
  type FusedAttrs,
  FusedConv2D,
  FusedDepthwiseConv2D,
  type FusedInputs,
  fusedOperandShape,
} from '../../../kernels/fused.js';
import {fusedConv2D, fusedDepthwiseConv2D, fusedMatMul} from '../../composites/fused.js';
import {stepOf, type Term} from '../code/chain.js';
import {type Operand, reshaped} from '../dispatch.js';
import {implement, implementComposite} from '../forms.js';
import {convolve, convolveDepthwise, multiplyMatrices} from '../routines/products.js';

/** The bias and the activation of a fused kernel. */
function epilogueOf(
  {bias, preluActivationWeights: alpha}: Each<FusedInputs, Operand>,
  attrs: FusedAttrs,
): Term {
  const {activation = 'linear', leakyreluAlpha = DEFAULT_LEAKY_ALPHA} = attrs;
  const spread = (operand: Operand): Operand => reshaped(operand, fusedOperandShape(operand, attrs));
  const head: Term = {dtype: 'float32', isHead: true};
  const x = bias ? stepOf(addFormula, {a: head, b: spread(bias)}, {}, 'float32') : head;
  if (activation === 'linear') return x;
  const formulas = {
    relu: reluFormula,
    relu6: relu6Formula,
    elu: eluFormula,
    sigmoid: sigmoidFormula,
    prelu: preluFormula,
    leakyrelu: leakyReluFormula,
  };
  const inputs: Record<string, Term> = alpha && activation === 'prelu' ? {x, alpha: spread(alpha)} : {x};
  return stepOf(formulas[activation], inputs, {alpha: leakyreluAlpha}, 'float32');
}

/** One pass when it is called by itself. The compiler takes it apart, to fuse more of what follows. */
function implementFused<I, A>(
  contract: Fused<I, A>,
  product: (inputs: Each<I & FusedInputs, Operand>, attrs: A & FusedAttrs, out: Operand) => void,
  composite: Composite<I & FusedInputs, A & FusedAttrs, false>,
): KernelConfig {
  const config = implement(contract, (inputs, attrs, out) =>
    product(inputs, attrs, {...out, epilogue: epilogueOf(inputs as Each<FusedInputs, Operand>, attrs)}),
  );
  return {...config, expand: implementComposite(contract, composite).expand};
}

export const fusedMatMulKernel = implementFused(_FusedMatMul, multiplyMatrices, fusedMatMul);
export const fusedConv2DKernel = implementFused(FusedConv2D, convolve, fusedConv2D);
export const fusedDepthwiseConv2DKernel = implementFused(
  FusedDepthwiseConv2D,
  convolveDepthwise,
  fusedDepthwiseConv2D,
);
