import {
  clipByValueFormula,
  eluFormula,
  eluGradFormula,
  leakyReluFormula,
  preluFormula,
  reluFormula,
  relu6Formula,
  seluFormula,
  sigmoidFormula,
  softplusFormula,
  stepFormula,
} from '../../../formulas/activation.js';
import {implementFormula} from '../elementwise.js';

export const reluKernel = implementFormula(reluFormula);
export const relu6Kernel = implementFormula(relu6Formula);
export const leakyReluKernel = implementFormula(leakyReluFormula);
export const preluKernel = implementFormula(preluFormula);
export const eluKernel = implementFormula(eluFormula);
export const eluGradKernel = implementFormula(eluGradFormula);
export const seluKernel = implementFormula(seluFormula);
export const sigmoidKernel = implementFormula(sigmoidFormula);
export const softplusKernel = implementFormula(softplusFormula);
export const stepKernel = implementFormula(stepFormula);
export const clipByValueKernel = implementFormula(clipByValueFormula);
