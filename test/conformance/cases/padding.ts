import {type CaseMaker, EVERY, REAL} from '../draw.js';

export const PadV2: CaseMaker = (draw) => {
  const x = draw.tensor(draw.shape(0, 5), draw.dtype(EVERY));
  const paddings = x.shape.map(() => (draw.chance(0.3) ? [0, 0] : [draw.int(0, 2), draw.int(0, 2)]));
  const constantValue = REAL.includes(x.dtype) ? draw.tensor([], x.dtype).values[0] : 0;
  return {inputs: {x}, attrs: {paddings, constantValue}};
};

export const MirrorPad: CaseMaker = (draw) => {
  const x = draw.tensor(draw.shape(0, 4), draw.dtype(EVERY));
  const mode = draw.pick(['reflect', 'symmetric']);
  const width = (length: number) =>
    draw.int(0, Math.max(0, Math.min(5, mode === 'reflect' ? length - 1 : length)));
  return {inputs: {x}, attrs: {paddings: x.shape.map((length) => [width(length), width(length)]), mode}};
};
