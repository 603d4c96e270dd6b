import * as cpu from '../../cpu/kernels/warping.js';
import {FlipLeftRight} from '../../../kernels/resampling.js';
import {flipLeftRight} from '../../composites/image.js';
import {implementComposite, implementHost} from '../forms.js';

export const cropAndResizeKernel = implementHost(cpu.cropAndResizeKernel);
export const transformKernel = implementHost(cpu.transformKernel);
export const rotateWithOffsetKernel = implementHost(cpu.rotateWithOffsetKernel);
export const flipLeftRightKernel = implementComposite(FlipLeftRight, flipLeftRight);
