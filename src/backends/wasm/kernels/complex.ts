import {
  complexAbsKernel as cpuComplexAbs,
  complexKernel as cpuComplex,
  imagKernel as cpuImag,
  realKernel as cpuReal,
} from '../../cpu/kernels/complex.js';
import {implementHost} from '../forms.js';

export const complexKernel = implementHost(cpuComplex);
export const realKernel = implementHost(cpuReal);
export const imagKernel = implementHost(cpuImag);
export const complexAbsKernel = implementHost(cpuComplexAbs);
