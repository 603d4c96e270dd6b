import * as cpu from '../../cpu/kernels/random.js';
import {implementHost} from '../forms.js';

export const multinomialKernel = implementHost(cpu.multinomialKernel);
