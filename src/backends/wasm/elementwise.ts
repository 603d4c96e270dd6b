import {chainOf, resultOf} from '../../compiler/fusion.js';
import type {Attributes, Contract} from '../../core/contract.js';
import {type HostConfig, withBoxedKernel} from '../../core/kernel-forms.js';
import type {Formula} from '../../formulas/expression.js';
import {implement, implementHost, type LaunchingConfig} from './forms.js';
import {runChain} from './loops/elementwise.js';

/** The config of an elementwise kernel, in which the compiler finds the formula to fuse. */
export interface FormulaConfig extends LaunchingConfig {
  formula: Formula;
}

/** An elementwise kernel, as a SIMD loop over its broadcast inputs. */
export function implementFormula(formula: Formula): FormulaConfig {
  const contract = formula.contract as Contract<Record<string, unknown>, Attributes>;
  const config = implement(contract, (inputs, attrs, out, launcher) => {
    const chain = chainOf(formula, inputs, attrs, out.dtype);
    runChain(launcher, chain, [resultOf(chain)], [out]);
  });
  return {...config, formula, fusion: 'member'};
}

/** One that also takes strings or complex numbers, for which it runs the cpu kernel's loops. */
export function implementBoxedFormula(formula: Formula, cpuKernel: HostConfig): FormulaConfig {
  return withBoxedKernel(implementFormula(formula), implementHost(cpuKernel));
}
