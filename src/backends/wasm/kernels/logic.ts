import {
  equalFormula,
  greaterFormula,
  greaterEqualFormula,
  isFiniteFormula,
  isInfFormula,
  isNanFormula,
  lessFormula,
  lessEqualFormula,
  logicalAndFormula,
  logicalNotFormula,
  logicalOrFormula,
  logicalXorFormula,
  notEqualFormula,
  selectFormula,
} from '../../../formulas/logic.js';
import {
  equalKernel as cpuEqual,
  greaterKernel as cpuGreater,
  greaterEqualKernel as cpuGreaterEqual,
  lessKernel as cpuLess,
  lessEqualKernel as cpuLessEqual,
  notEqualKernel as cpuNotEqual,
} from '../../cpu/kernels/logic.js';
import {implementBoxedFormula} from '../boxed-formula.js';
import {implementFormula} from '../elementwise.js';

export const equalKernel = implementBoxedFormula(equalFormula, cpuEqual);
export const notEqualKernel = implementBoxedFormula(notEqualFormula, cpuNotEqual);
export const lessKernel = implementBoxedFormula(lessFormula, cpuLess);
export const lessEqualKernel = implementBoxedFormula(lessEqualFormula, cpuLessEqual);
export const greaterKernel = implementBoxedFormula(greaterFormula, cpuGreater);
export const greaterEqualKernel = implementBoxedFormula(greaterEqualFormula, cpuGreaterEqual);
export const logicalAndKernel = implementFormula(logicalAndFormula);
export const logicalOrKernel = implementFormula(logicalOrFormula);
export const logicalXorKernel = implementFormula(logicalXorFormula);
export const logicalNotKernel = implementFormula(logicalNotFormula);
export const isNanKernel = implementFormula(isNanFormula);
export const isInfKernel = implementFormula(isInfFormula);
export const isFiniteKernel = implementFormula(isFiniteFormula);
export const selectKernel = implementFormula(selectFormula);
