import type {CaseMaker} from '../draw.js';
import {unaryCase} from '../elementwise-cases.js';

export const Complex: CaseMaker = (draw) => {
  const shape = draw.shape();
  return {inputs: {real: draw.tensor(shape), imag: draw.tensor(shape)}};
};

export const Real: CaseMaker = (draw) => ({inputs: {input: draw.tensor(draw.shape(), 'complex64')}});

export const Imag = Real;

export const ComplexAbs = unaryCase({}, ['complex64']);
