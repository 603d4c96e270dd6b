import type {RareActivation} from '../contracts/fused.js';
import {eluFormula, leakyReluFormula, preluFormula, sigmoidFormula} from '../formulas/activation.js';
import type {Formula} from '../formulas/expression.js';

export function rareActivation(activation: RareActivation): Formula {
  return {elu: eluFormula, prelu: preluFormula, leakyrelu: leakyReluFormula, sigmoid: sigmoidFormula}[
    activation
  ];
}
