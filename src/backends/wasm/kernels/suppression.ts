import * as cpu from '../../cpu/kernels/suppression.js';
import {implementHost} from '../forms.js';

export const nonMaxSuppressionV3Kernel = implementHost(cpu.nonMaxSuppressionV3Kernel);
export const nonMaxSuppressionV4Kernel = implementHost(cpu.nonMaxSuppressionV4Kernel);
export const nonMaxSuppressionV5Kernel = implementHost(cpu.nonMaxSuppressionV5Kernel);
