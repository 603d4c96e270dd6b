import * as contracts from '../contracts/fused.js';
import type {Spec} from '../core/types.js';
import {relu6Formula, reluFormula} from '../formulas/activation.js';
import {addFormula} from '../formulas/arithmetic.js';
import {addStep, type Chain} from './fusion.js';
import {rareActivation} from './rare-activations.js';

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
  if (activation === 'linear') return epilogue;
  const formula =
    activation === 'relu' ? reluFormula : activation === 'relu6' ? relu6Formula : rareActivation(activation);
  const operands = {x, alpha: activation === 'prelu' ? spread(weights as Operand) : undefined};
  addStep(epilogue, formula, operands, {alpha: alpha ?? contracts.DEFAULT_LEAKY_ALPHA}, 'float32');
  return epilogue;
}
