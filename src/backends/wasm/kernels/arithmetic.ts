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
import {castKernel as cpuCast} from '../../cpu/kernels/cast.js';
import {
  addKernel as cpuAdd,
  multiplyKernel as cpuMultiply,
  realDivKernel as cpuRealDiv,
  subKernel as cpuSub,
} from '../../cpu/kernels/arithmetic.js';
import {implementBoxedFormula} from '../boxed-formula.js';
import {implementFormula} from '../elementwise.js';
import {implementComposite} from '../forms.js';

export const castKernel = implementBoxedFormula(castFormula, cpuCast);
export const addKernel = implementBoxedFormula(addFormula, cpuAdd);
export const subKernel = implementBoxedFormula(subFormula, cpuSub);
export const multiplyKernel = implementBoxedFormula(multiplyFormula, cpuMultiply);
export const realDivKernel = implementBoxedFormula(realDivFormula, cpuRealDiv);
export const maximumKernel = implementFormula(maximumFormula);
export const minimumKernel = implementFormula(minimumFormula);
export const bitwiseAndKernel = implementFormula(bitwiseAndFormula);
export const atan2Kernel = implementFormula(atan2Formula);
export const powKernel = implementFormula(powFormula);
export const squaredDifferenceKernel = implementFormula(squaredDifferenceFormula);
export const floorDivKernel = implementFormula(floorDivFormula);
export const modKernel = implementFormula(modFormula);
export const addNKernel = implementComposite(AddN, addInTurn);
