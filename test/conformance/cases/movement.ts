import {type CaseMaker, EVERY} from '../draw.js';

export const Transpose: CaseMaker = (draw) => {
  const x = draw.tensor(draw.shape(), draw.dtype(EVERY));
  return {inputs: {x}, attrs: {perm: draw.shuffle([...x.shape.keys()])}};
};

export const Reverse: CaseMaker = (draw) => {
  const x = draw.tensor(draw.shape(), draw.dtype(EVERY));
  return {inputs: {x}, attrs: {dims: draw.axes(x.shape.length)}};
};
