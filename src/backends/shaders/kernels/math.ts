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
import {
  absKernel as cpuAbs,
  acosKernel as cpuAcos,
  acoshKernel as cpuAcosh,
  asinKernel as cpuAsin,
  asinhKernel as cpuAsinh,
  atanKernel as cpuAtan,
  atanhKernel as cpuAtanh,
  ceilKernel as cpuCeil,
  cosKernel as cpuCos,
  coshKernel as cpuCosh,
  erfKernel as cpuErf,
  expKernel as cpuExp,
  expm1Kernel as cpuExpm1,
  floorKernel as cpuFloor,
  logKernel as cpuLog,
  log1pKernel as cpuLog1p,
  negKernel as cpuNeg,
  reciprocalKernel as cpuReciprocal,
  roundKernel as cpuRound,
  rsqrtKernel as cpuRsqrt,
  signKernel as cpuSign,
  sinKernel as cpuSin,
  sinhKernel as cpuSinh,
  sqrtKernel as cpuSqrt,
  squareKernel as cpuSquare,
  tanKernel as cpuTan,
  tanhKernel as cpuTanh,
} from '../../cpu/kernels/math.js';
import {implementFormula} from '../forms.js';

export const squareKernel = implementFormula(squareFormula, cpuSquare);
export const signKernel = implementFormula(signFormula, cpuSign);
export const reciprocalKernel = implementFormula(reciprocalFormula, cpuReciprocal);
export const rsqrtKernel = implementFormula(rsqrtFormula, cpuRsqrt);
export const ceilKernel = implementFormula(ceilFormula, cpuCeil);
export const floorKernel = implementFormula(floorFormula, cpuFloor);
export const roundKernel = implementFormula(roundFormula, cpuRound);
export const absKernel = implementFormula(absFormula, cpuAbs);
export const negKernel = implementFormula(negFormula, cpuNeg);
export const sqrtKernel = implementFormula(sqrtFormula, cpuSqrt);
export const expKernel = implementFormula(expFormula, cpuExp);
export const expm1Kernel = implementFormula(expm1Formula, cpuExpm1);
export const logKernel = implementFormula(logFormula, cpuLog);
export const log1pKernel = implementFormula(log1pFormula, cpuLog1p);
export const erfKernel = implementFormula(erfFormula, cpuErf);
export const sinKernel = implementFormula(sinFormula, cpuSin);
export const cosKernel = implementFormula(cosFormula, cpuCos);
export const tanKernel = implementFormula(tanFormula, cpuTan);
export const asinKernel = implementFormula(asinFormula, cpuAsin);
export const acosKernel = implementFormula(acosFormula, cpuAcos);
export const atanKernel = implementFormula(atanFormula, cpuAtan);
export const sinhKernel = implementFormula(sinhFormula, cpuSinh);
export const coshKernel = implementFormula(coshFormula, cpuCosh);
export const tanhKernel = implementFormula(tanhFormula, cpuTanh);
export const asinhKernel = implementFormula(asinhFormula, cpuAsinh);
export const acoshKernel = implementFormula(acoshFormula, cpuAcosh);
export const atanhKernel = implementFormula(atanhFormula, cpuAtanh);
