import type {Attributes} from '../../core/contract.js';
import type {Composite} from '../../core/kernel-forms.js';
import {
  eluFormula,
  leakyReluFormula,
  preluFormula,
  relu6Formula,
  reluFormula,
  sigmoidFormula,
} from '../../formulas/activation.js';
import {addFormula} from '../../formulas/arithmetic.js';
import {
  DEFAULT_LEAKY_ALPHA,
  type Fused,
  type FusedAttrs,
  type FusedInputs,
  fusedOperandShape,
} from '../../kernels/fused.js';
import {implement, implementComposite, type LaunchingConfig} from './forms.js';
import type {Operand} from './launch.js';
import {addStep, type Chain} from './loops/chain.js';

const ACTIVATIONS = {
  linear: undefined,
  relu: reluFormula,
  relu6: relu6Formula,
  elu: eluFormula,
  prelu: preluFormula,
  leakyrelu: leakyReluFormula,
  sigmoid: sigmoidFormula,
};

/** A fused kernel as its product's kernel with an epilogue. The compiler sees its parts instead, and fuses more. */
export function implementFused<I, A>(
  contract: Fused<I, A>,
  product: LaunchingConfig,
  parts: NoInfer<Composite<I & FusedInputs, A & FusedAttrs, false>>,
): LaunchingConfig {
  const config = implement(contract, (inputs, attrs, out, launcher) => {
    const {bias, preluActivationWeights: weights} = inputs as Record<keyof FusedInputs, Operand | undefined>;
    const {activation = 'linear', leakyreluAlpha: alpha} = attrs;
    const spread = (operand: Operand): Operand => ({...operand, shape: fusedOperandShape(operand, attrs)});
    const epilogue: Chain = {sources: [out], steps: []};
    const x = bias ? addStep(epilogue, addFormula, {a: 0, b: spread(bias)}, {}, 'float32') : 0;
    const formula = ACTIVATIONS[activation];
    const operands = {x, alpha: activation === 'prelu' ? spread(weights as Operand) : undefined};
    if (formula) addStep(epilogue, formula, operands, {alpha: alpha ?? DEFAULT_LEAKY_ALPHA}, 'float32');
    product.body(inputs as Record<string, Operand>, attrs as Attributes, [{...out, epilogue}], launcher);
  });
  return {...config, expand: implementComposite(contract, parts).expand};
}
