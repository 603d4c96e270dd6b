import type {CaseMaker} from '../draw.js';

export const Range: CaseMaker = (draw) => {
  const dtype = draw.pick(['float32', 'int32']);
  const step = draw.pick([1, -1, 3, -2]) / (dtype === 'int32' ? 1 : draw.int(1, 4));
  return {inputs: {}, attrs: {start: draw.int(-20, 20), stop: draw.int(-20, 20), step, dtype}};
};

export const LinSpace: CaseMaker = (draw) => ({
  inputs: {},
  attrs: {start: draw.int(-20, 20), stop: draw.int(-20, 20), num: draw.int(1, 40)},
});
