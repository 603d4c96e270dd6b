import type {CaseMaker, Draw} from '../draw.js';

const logits = (draw: Draw) =>
  draw.tensor(draw.shape(1, 4), 'float32', !draw.smooth && draw.chance(0.3) ? {low: -200, high: 200} : {});

export const Softmax: CaseMaker = (draw) => ({inputs: {logits: logits(draw)}, attrs: {dim: -1}});

export const LogSoftmax: CaseMaker = (draw) => ({inputs: {logits: logits(draw)}, attrs: {axis: -1}});
