import {Complex, ComplexAbs, Imag, Real} from '../../../contracts/complex.js';
import {implement} from '../forms.js';

export const complexKernel = implement(Complex, ({real, imag}, _, {values}) => {
  for (let at = 0; at < values.length; at++) values[at] = (at % 2 ? imag : real).values[at >> 1];
});

export const realKernel = implement(Real, ({input}, _, {values}) => {
  for (let at = 0; at < values.length; at++) values[at] = input.values[2 * at];
});

export const imagKernel = implement(Imag, ({input}, _, {values}) => {
  for (let at = 0; at < values.length; at++) values[at] = input.values[2 * at + 1];
});

export const complexAbsKernel = implement(ComplexAbs, ({x}, _, {values}) => {
  for (let at = 0; at < values.length; at++) values[at] = Math.hypot(x.values[2 * at], x.values[2 * at + 1]);
});
