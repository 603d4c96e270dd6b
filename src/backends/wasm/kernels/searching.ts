import {TopK} from '../../../kernels/searching.js';
import * as cpu from '../../cpu/kernels/searching.js';
import {implement, implementHost} from '../forms.js';
import {topK} from '../loops/top-k.js';

export const topKKernel = implement(TopK, ({x}, {k}, [values, indices], launcher) =>
  topK(launcher, x, k, values, indices),
);

export const uniqueKernel = implementHost(cpu.uniqueKernel);

export const searchSortedKernel = implementHost(cpu.searchSortedKernel);

export const lowerBoundKernel = implementHost(cpu.lowerBoundKernel);

export const upperBoundKernel = implementHost(cpu.upperBoundKernel);

export const bincountKernel = implementHost(cpu.bincountKernel);

export const denseBincountKernel = implementHost(cpu.denseBincountKernel);
