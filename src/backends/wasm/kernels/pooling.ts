import * as cpu from '../../cpu/kernels/pooling.js';
import {Pool} from '../../../kernels/pooling.js';
import {generalPool} from '../../../ops/decompositions/general-pool.js';
import {implementComposite, implementHost} from '../forms.js';

export const maxPoolKernel = implementHost(cpu.maxPoolKernel);
export const maxPool3DKernel = implementHost(cpu.maxPool3DKernel);
export const maxPoolGradKernel = implementHost(cpu.maxPoolGradKernel);
export const maxPool3DGradKernel = implementHost(cpu.maxPool3DGradKernel);
export const avgPoolKernel = implementHost(cpu.avgPoolKernel);
export const avgPool3DKernel = implementHost(cpu.avgPool3DKernel);
export const avgPoolGradKernel = implementHost(cpu.avgPoolGradKernel);
export const avgPool3DGradKernel = implementHost(cpu.avgPool3DGradKernel);
export const maxPoolWithArgmaxKernel = implementHost(cpu.maxPoolWithArgmaxKernel);
export const poolKernel = implementComposite(Pool, generalPool);
