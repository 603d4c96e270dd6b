import * as cpu from '../../cpu/kernels/pixels.js';
import {implementHost} from '../forms.js';

export const fromPixelsKernel = implementHost(cpu.fromPixelsKernel);

export const drawKernel = implementHost(cpu.drawKernel);
