export type {Activation} from '../../contracts/fused.js';
export {
  fusedConv2d as conv2d,
  fusedDepthwiseConv2d as depthwiseConv2d,
  fusedMatMul as matMul,
} from '../fused/products.js';
