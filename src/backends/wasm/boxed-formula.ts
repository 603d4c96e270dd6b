import {type HostConfig, withBoxedKernel} from '../../core/kernel-forms.js';
import type {Formula} from '../../formulas/expression.js';
import {type FormulaConfig, implementFormula} from './elementwise.js';
import {implementHost} from './forms.js';

/** An elementwise kernel that also takes strings or complex numbers, for which it runs the cpu kernel's loops. */
export function implementBoxedFormula(formula: Formula, cpuKernel: HostConfig): FormulaConfig {
  return withBoxedKernel(implementFormula(formula), implementHost(cpuKernel));
}
