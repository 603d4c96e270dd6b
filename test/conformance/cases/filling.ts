import {type CaseMaker, EVERY, REAL} from '../draw.js';

export const Fill: CaseMaker = (draw) => {
  const {dtype, values} = draw.tensor([], draw.dtype(EVERY));
  return {inputs: {}, attrs: {shape: draw.shape(), value: values[0], dtype}};
};

export const ZerosLike: CaseMaker = (draw) => ({inputs: {x: draw.tensor(draw.shape(), draw.dtype(EVERY))}});

export const OnesLike: CaseMaker = (draw) => ({
  inputs: {x: draw.tensor(draw.shape(), draw.dtype([...REAL, 'complex64']))},
});
