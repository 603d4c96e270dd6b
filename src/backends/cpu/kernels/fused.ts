import {_FusedMatMul, FusedConv2D, FusedDepthwiseConv2D} from '../../../contracts/fused.js';
import {fusedConv2D, fusedDepthwiseConv2D, fusedMatMul} from '../../composites/fused.js';
import {implementComposite} from '../forms.js';

export const fusedMatMulKernel = implementComposite(_FusedMatMul, fusedMatMul);
export const fusedConv2DKernel = implementComposite(FusedConv2D, fusedConv2D);
export const fusedDepthwiseConv2DKernel = implementComposite(FusedDepthwiseConv2D, fusedDepthwiseConv2D);
