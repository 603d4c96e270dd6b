import * as cpu from '../../cpu/kernels/dilation.js';
import {implementHost} from '../forms.js';

export const dilation2DKernel = implementHost(cpu.dilation2DKernel);
export const dilation2DBackpropInputKernel = implementHost(cpu.dilation2DBackpropInputKernel);
export const dilation2DBackpropFilterKernel = implementHost(cpu.dilation2DBackpropFilterKernel);
