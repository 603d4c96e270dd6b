import {
  absFormula,
  acosFormula,
  acoshFormula,
  asinFormula,
  asinhFormula,
  atanFormula,
  atanhFormula,
  ceilFormula,
  cosFormula,
  coshFormula,
  erfFormula,
  expFormula,
  expm1Formula,
  floorFormula,
  logFormula,
  log1pFormula,
  negFormula,
  reciprocalFormula,
  roundFormula,
  rsqrtFormula,
  signFormula,
  sinFormula,
  sinhFormula,
  sqrtFormula,
  squareFormula,
  tanFormula,
  tanhFormula,
} from '../../../formulas/math.js';
import {expKernel as cpuExp, negKernel as cpuNeg, squareKernel as cpuSquare} from '../../cpu/kernels/math.js';
import {implementBoxedFormula} from '../boxed-formula.js';
import {implementFormula} from '../elementwise.js';

export const squareKernel = implementBoxedFormula(squareFormula, cpuSquare);
export const negKernel = implementBoxedFormula(negFormula, cpuNeg);
export const expKernel = implementBoxedFormula(expFormula, cpuExp);
export const signKernel = implementFormula(signFormula);
export const reciprocalKernel = implementFormula(reciprocalFormula);
export const rsqrtKernel = implementFormula(rsqrtFormula);
export const ceilKernel = implementFormula(ceilFormula);
export const floorKernel = implementFormula(floorFormula);
export const roundKernel = implementFormula(roundFormula);
export const absKernel = implementFormula(absFormula);
export const sqrtKernel = implementFormula(sqrtFormula);
export const expm1Kernel = implementFormula(expm1Formula);
export const logKernel = implementFormula(logFormula);
export const log1pKernel = implementFormula(log1pFormula);
export const erfKernel = implementFormula(erfFormula);
export const sinKernel = implementFormula(sinFormula);
export const cosKernel = implementFormula(cosFormula);
export const tanKernel = implementFormula(tanFormula);
export const asinKernel = implementFormula(asinFormula);
export const acosKernel = implementFormula(acosFormula);
export const atanKernel = implementFormula(atanFormula);
export const sinhKernel = implementFormula(sinhFormula);
export const coshKernel = implementFormula(coshFormula);
export const tanhKernel = implementFormula(tanhFormula);
export const asinhKernel = implementFormula(asinhFormula);
export const acoshKernel = implementFormula(acoshFormula);
export const atanhKernel = implementFormula(atanhFormula);
