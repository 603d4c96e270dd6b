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
  isFiniteKernel as cpuIsFinite,
  isInfKernel as cpuIsInf,
  isNanKernel as cpuIsNan,
  lessKernel as cpuLess,
  lessEqualKernel as cpuLessEqual,
  logicalAndKernel as cpuLogicalAnd,
  logicalNotKernel as cpuLogicalNot,
  logicalOrKernel as cpuLogicalOr,
  logicalXorKernel as cpuLogicalXor,
  notEqualKernel as cpuNotEqual,
  selectKernel as cpuSelect,
} from '../../cpu/kernels/logic.js';
import {implementFormula} from '../forms.js';

export const equalKernel = implementFormula(equalFormula, cpuEqual);
export const notEqualKernel = implementFormula(notEqualFormula, cpuNotEqual);
export const lessKernel = implementFormula(lessFormula, cpuLess);
export const lessEqualKernel = implementFormula(lessEqualFormula, cpuLessEqual);
export const greaterKernel = implementFormula(greaterFormula, cpuGreater);
export const greaterEqualKernel = implementFormula(greaterEqualFormula, cpuGreaterEqual);
export const logicalAndKernel = implementFormula(logicalAndFormula, cpuLogicalAnd);
export const logicalOrKernel = implementFormula(logicalOrFormula, cpuLogicalOr);
export const logicalXorKernel = implementFormula(logicalXorFormula, cpuLogicalXor);
export const logicalNotKernel = implementFormula(logicalNotFormula, cpuLogicalNot);
export const isNanKernel = implementFormula(isNanFormula, cpuIsNan);
export const isInfKernel = implementFormula(isInfFormula, cpuIsInf);
export const isFiniteKernel = implementFormula(isFiniteFormula, cpuIsFinite);
export const selectKernel = implementFormula(selectFormula, cpuSelect);
