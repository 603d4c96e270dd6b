import {type CaseMaker, EVERY} from '../draw.js';

export const Concat: CaseMaker = (draw) => {
  const [shape, dtype] = [draw.shape(1, 5), draw.dtype(EVERY)];
  const axis = draw.axis(shape.length);
  const at = (axis + shape.length) % shape.length;
  const part = () =>
    draw.tensor(
      shape.map((length, each) => (each === at ? draw.int(0, length + 1) : length)),
      dtype,
    );
  return {inputs: Array.from({length: draw.int(1, draw.chance(0.1) ? 20 : 4)}, part), attrs: {axis}};
};

export const Pack: CaseMaker = (draw) => {
  const [shape, dtype] = [draw.shape(0, 5), draw.dtype(EVERY)];
  return {
    inputs: Array.from({length: draw.int(1, 4)}, () => draw.tensor(shape, dtype)),
    attrs: {axis: draw.axis(shape.length + 1)},
  };
};
