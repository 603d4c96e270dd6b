import {
  addFormula,
  atan2Formula,
  bitwiseAndFormula,
  castFormula,
  floorDivFormula,
  maximumFormula,
  minimumFormula,
  modFormula,
  multiplyFormula,
  powFormula,
  realDivFormula,
  squaredDifferenceFormula,
  subFormula,
} from '../../../formulas/arithmetic.js';
import {AddN} from '../../../kernels/arithmetic.js';
import {addInTurn} from '../../composites/arithmetic.js';
import {
  addKernel as cpuAdd,
  atan2Kernel as cpuAtan2,
  bitwiseAndKernel as cpuBitwiseAnd,
  floorDivKernel as cpuFloorDiv,
  maximumKernel as cpuMaximum,
  minimumKernel as cpuMinimum,
  modKernel as cpuMod,
  multiplyKernel as cpuMultiply,
  powKernel as cpuPow,
  realDivKernel as cpuRealDiv,
  squaredDifferenceKernel as cpuSquaredDifference,
  subKernel as cpuSub,
} from '../../cpu/kernels/arithmetic.js';
import {castKernel as cpuCast} from '../../cpu/kernels/cast.js';
import {implementComposite, implementFormula} from '../forms.js';

export const castKernel = implementFormula(castFormula, cpuCast);
export const addKernel = implementFormula(addFormula, cpuAdd);
export const subKernel = implementFormula(subFormula, cpuSub);
export const multiplyKernel = implementFormula(multiplyFormula, cpuMultiply);
export const realDivKernel = implementFormula(realDivFormula, cpuRealDiv);
export const maximumKernel = implementFormula(maximumFormula, cpuMaximum);
export const minimumKernel = implementFormula(minimumFormula, cpuMinimum);
export const bitwiseAndKernel = implementFormula(bitwiseAndFormula, cpuBitwiseAnd);
export const atan2Kernel = implementFormula(atan2Formula, cpuAtan2);
export const powKernel = implementFormula(powFormula, cpuPow);
export const squaredDifferenceKernel = implementFormula(squaredDifferenceFormula, cpuSquaredDifference);
export const floorDivKernel = implementFormula(floorDivFormula, cpuFloorDiv);
export const modKernel = implementFormula(modFormula, cpuMod);
export const addNKernel = implementComposite(AddN, addInTurn);
