import {type CaseMaker, EVERY} from '../draw.js';

export const ExpandDims: CaseMaker = (draw) => {
  const input = draw.tensor(draw.shape(), draw.dtype(EVERY));
  return {inputs: {input}, attrs: {dim: draw.axis(input.shape.length + 1)}};
};
