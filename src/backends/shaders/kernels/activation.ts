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
import {
  clipByValueKernel as cpuClipByValue,
  eluKernel as cpuElu,
  eluGradKernel as cpuEluGrad,
  leakyReluKernel as cpuLeakyRelu,
  preluKernel as cpuPrelu,
  reluKernel as cpuRelu,
  relu6Kernel as cpuRelu6,
  seluKernel as cpuSelu,
  sigmoidKernel as cpuSigmoid,
  softplusKernel as cpuSoftplus,
  stepKernel as cpuStep,
} from '../../cpu/kernels/activation.js';
import {implementFormula} from '../forms.js';

export const reluKernel = implementFormula(reluFormula, cpuRelu);
export const relu6Kernel = implementFormula(relu6Formula, cpuRelu6);
export const leakyReluKernel = implementFormula(leakyReluFormula, cpuLeakyRelu);
export const preluKernel = implementFormula(preluFormula, cpuPrelu);
export const eluKernel = implementFormula(eluFormula, cpuElu);
export const eluGradKernel = implementFormula(eluGradFormula, cpuEluGrad);
export const seluKernel = implementFormula(seluFormula, cpuSelu);
export const sigmoidKernel = implementFormula(sigmoidFormula, cpuSigmoid);
export const softplusKernel = implementFormula(softplusFormula, cpuSoftplus);
export const stepKernel = implementFormula(stepFormula, cpuStep);
export const clipByValueKernel = implementFormula(clipByValueFormula, cpuClipByValue);
