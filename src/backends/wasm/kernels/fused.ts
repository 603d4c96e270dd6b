import {_FusedMatMul, FusedConv2D, FusedDepthwiseConv2D} from '../../../contracts/fused.js';
import {fusedConv2D, fusedDepthwiseConv2D, fusedMatMul} from '../../composites/fused.js';
import {implementFused} from '../fused.js';
import {batchMatMulKernel, conv2DKernel, depthwiseConv2dNativeKernel} from './products.js';

export const fusedMatMulKernel = implementFused(_FusedMatMul, batchMatMulKernel, fusedMatMul);

export const fusedConv2DKernel = implementFused(FusedConv2D, conv2DKernel, fusedConv2D);

export const fusedDepthwiseConv2DKernel = implementFused(
  FusedDepthwiseConv2D,
  depthwiseConv2dNativeKernel,
  fusedDepthwiseConv2D,
);
