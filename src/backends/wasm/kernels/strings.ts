import * as cpu from '../../cpu/kernels/strings.js';
import {implementHost} from '../forms.js';

export const stringNGramsKernel = implementHost(cpu.stringNGramsKernel);

export const stringSplitKernel = implementHost(cpu.stringSplitKernel);

export const stringToHashBucketFastKernel = implementHost(cpu.stringToHashBucketFastKernel);

export const staticRegexReplaceKernel = implementHost(cpu.staticRegexReplaceKernel);
