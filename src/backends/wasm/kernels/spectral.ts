import * as cpu from '../../cpu/kernels/spectral.js';
import {implementHost} from '../forms.js';

export const fFTKernel = implementHost(cpu.fFTKernel);

export const iFFTKernel = implementHost(cpu.iFFTKernel);
