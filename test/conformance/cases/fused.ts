import {
  _FusedMatMul as MatMul,
  FusedConv2D as Conv,
  FusedDepthwiseConv2D as Depthwise,
} from '../../../src/contracts/fused.js';
import {TAME} from '../draw-window.js';
import type {CaseMaker, TensorData} from '../draw.js';
import {Conv2D, DepthwiseConv2dNative} from './convolution.js';
import {BatchMatMul} from './matmul.js';

const fused =
  (product: CaseMaker, contract: {rule: (inputs: any, attrs: any) => any}): CaseMaker =>
  (draw) => {
    const call = product(draw);
    const operands = Object.fromEntries(
      Object.entries(call.inputs as Record<string, TensorData>).map(([name, {shape}]) => [
        name,
        draw.tensor(shape, 'float32', TAME),
      ]),
    );
    const out: number[] = contract.rule(operands, call.attrs).shape;
    const channelsFirst = call.attrs?.dataFormat === 'NCHW';
    const operand = () => {
      const shape = draw.chance(0.7) ? [] : draw.broadcastable(out);
      const isVector = shape.length === 1 || (shape.length === 0 && draw.chance(0.8));
      return draw.tensor(isVector ? [out.at(channelsFirst ? 1 : -1)!] : shape, 'float32', TAME);
    };
    const activation = draw.pick(['linear', 'relu', 'prelu', 'elu', 'relu6', 'leakyrelu', 'sigmoid']);
    return {
      ...call,
      inputs: {
        ...operands,
        bias: draw.chance(0.8) ? operand() : undefined,
        preluActivationWeights: activation === 'prelu' ? operand() : undefined,
      },
      attrs: {...call.attrs, activation, leakyreluAlpha: draw.pick([undefined, 0.3, -0.5])},
    };
  };

export const _FusedMatMul = fused(BatchMatMul, MatMul);
export const FusedConv2D = fused(Conv2D, Conv);
export const FusedDepthwiseConv2D = fused(DepthwiseConv2dNative, Depthwise);
