import type {Attributes, Contract} from '../../core/contract.js';
import type {Formula} from '../../formulas/expression.js';
import {implement, type LaunchingConfig} from './forms.js';
import {addStep, type Chain} from './loops/chain.js';
import {runChain} from './loops/elementwise.js';

/** The config of an elementwise kernel, in which the compiler finds the formula to fuse. */
export interface FormulaConfig extends LaunchingConfig {
  formula: Formula;
}

/** An elementwise kernel, as a SIMD loop over its broadcast inputs. */
export function implementFormula(formula: Formula): FormulaConfig {
  const contract = formula.contract as Contract<Record<string, unknown>, Attributes>;
  const config = implement(contract, (inputs, attrs, out, launcher) => {
    const chain: Chain = {sources: [], steps: []};
    runChain(launcher, chain, [addStep(chain, formula, inputs, attrs, out.dtype)], [out]);
  });
  return {...config, formula, fusion: 'member'};
}
