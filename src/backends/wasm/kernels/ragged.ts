import * as cpu from '../../cpu/kernels/ragged.js';
import {implementHost} from '../forms.js';

export const raggedGatherKernel = implementHost(cpu.raggedGatherKernel);

export const raggedRangeKernel = implementHost(cpu.raggedRangeKernel);

export const raggedTensorToTensorKernel = implementHost(cpu.raggedTensorToTensorKernel);
