import {type CaseMaker, EVERY} from '../draw.js';

export const Identity: CaseMaker = (draw) => ({inputs: {x: draw.tensor(draw.shape(), draw.dtype(EVERY))}});

export const Reshape: CaseMaker = (draw) => {
  const x = draw.tensor(draw.shape(), draw.dtype(EVERY));
  return {inputs: {x}, attrs: {shape: [1, ...draw.shuffle(x.shape)]}};
};
