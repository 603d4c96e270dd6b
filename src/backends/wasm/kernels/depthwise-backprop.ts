import * as cpu from '../../cpu/kernels/depthwise.js';
import {implementHost} from '../forms.js';

export const depthwiseConv2dNativeBackpropInputKernel = implementHost(
  cpu.depthwiseConv2dNativeBackpropInputKernel,
);
export const depthwiseConv2dNativeBackpropFilterKernel = implementHost(
  cpu.depthwiseConv2dNativeBackpropFilterKernel,
);
