import type {Spec} from '../core/types.js';
import {
  eluFormula,
  leakyReluFormula,
  preluFormula,
  relu6Formula,
  reluFormula,
  sigmoidFormula,
} from '../formulas/activation.js';
import {addFormula} from '../formulas/arithmetic.js';
import * as contracts from '../contracts/fused.js';
import {addStep, type Chain} from './fusion.js';

const ACTIVATIONS = {
  linear: undefined,
  relu: reluFormula,
  relu6: relu6Formula,
  elu: eluFormula,
  prelu: preluFormula,
  leakyrelu: leakyReluFormula,
  sigmoid: sigmoidFormula,
};

/** The bias and the activation of a fused kernel, as the epilogue of its product. */
export function fusedEpilogue<Operand extends Spec>(
  inputs: object,
  attrs: contracts.FusedAttrs,
  out: Operand,
): Chain<Operand> {
  const {bias, preluActivationWeights: weights} = inputs as Record<
    keyof contracts.FusedInputs,
    Operand | undefined
  >;
  const {activation = 'linear', leakyreluAlpha: alpha} = attrs;
  const spread = (operand: Operand): Operand => ({
    ...operand,
    shape: contracts.fusedOperandShape(operand, attrs),
  });
  const epilogue: Chain<Operand> = {sources: [out], steps: []};
  const x = bias ? addStep(epilogue, addFormula, {a: 0, b: spread(bias)}, {}, 'float32') : 0;
  const formula = ACTIVATIONS[activation];
  const operands = {x, alpha: activation === 'prelu' ? spread(weights as Operand) : undefined};
  if (formula)
    addStep(epilogue, formula, operands, {alpha: alpha ?? contracts.DEFAULT_LEAKY_ALPHA}, 'float32');
  return epilogue;
}
