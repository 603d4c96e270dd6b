import * as cpu from '../../cpu/kernels/sequences.js';
import {implementHost} from '../forms.js';

export const rangeKernel = implementHost(cpu.rangeKernel);

export const linSpaceKernel = implementHost(cpu.linSpaceKernel);
