import * as cpu from '../../cpu/kernels/resizing.js';
import {implementHost} from '../forms.js';

export const resizeBilinearKernel = implementHost(cpu.resizeBilinearKernel);
export const resizeBilinearGradKernel = implementHost(cpu.resizeBilinearGradKernel);
export const resizeNearestNeighborKernel = implementHost(cpu.resizeNearestNeighborKernel);
export const resizeNearestNeighborGradKernel = implementHost(cpu.resizeNearestNeighborGradKernel);
