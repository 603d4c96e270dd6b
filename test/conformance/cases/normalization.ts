import {drawChannels, TAME} from '../draw-window.js';
import type {CaseMaker} from '../draw.js';

export const FusedBatchNorm: CaseMaker = (draw) => {
  const x = draw.tensor(draw.shape(0, 5));
  const statistic = (options = TAME) => draw.tensor(draw.broadcastable(x.shape), 'float32', options);
  const optional = () => (draw.chance(0.7) ? statistic() : undefined);
  return {
    inputs: {
      x,
      mean: statistic(),
      variance: statistic({...TAME, low: 0.3}),
      scale: optional(),
      offset: optional(),
    },
    attrs: {varianceEpsilon: draw.pick([0.001, 0.1])},
  };
};

export const LRN: CaseMaker = (draw) => {
  const shape = [
    draw.int(1, 2),
    draw.int(1, 2),
    draw.int(1, 3),
    draw.smooth ? draw.int(1, 4) : drawChannels(draw),
  ];
  const attrs = {
    depthRadius: draw.int(0, 5),
    bias: draw.pick([1, 2]),
    alpha: draw.pick([1, 0.1]),
    beta: draw.pick([0.5, 0.75, 1]),
  };
  return {inputs: {x: draw.tensor(shape, 'float32', TAME)}, attrs};
};

export const LRNGrad: CaseMaker = (draw) => {
  const {inputs, attrs} = LRN(draw) as any;
  const [{x}, {depthRadius, bias, alpha, beta}] = [inputs, attrs];
  const values = x.values.map((value: number, index: number) => {
    const first = index - (index % x.shape[3]);
    const near: number[] = x.values.slice(
      Math.max(first, index - depthRadius),
      Math.min(first + x.shape[3], index + depthRadius + 1),
    );
    return Math.fround(value * (bias + alpha * near.reduce((sum, each) => sum + each * each, 0)) ** -beta);
  });
  return {inputs: {x, y: {...x, values}, dy: draw.tensor(x.shape, 'float32', TAME)}, attrs, constants: ['y']};
};
