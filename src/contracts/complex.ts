import {kernel, like, type Traits} from '../core/contract.js';
import type {UnaryInputs} from '../core/contracts.js';
import {fail} from '../core/errors.js';
import {sameShape, showShape} from '../core/shapes.js';
import type {Spec, TensorInfo} from '../core/types.js';

const ofComplex: Traits = {accepts: ['complex64']};

function realLike(z: Spec): Spec {
  return z.dtype === 'complex64'
    ? like(z, 'float32')
    : fail(`the input must be complex64, but is ${z.dtype}.`);
}

export const Complex = kernel<{real: TensorInfo; imag: TensorInfo}>('Complex', ({real, imag}) =>
  sameShape(real.shape, imag.shape)
    ? like(real, 'complex64')
    : fail(
        `the real part has the shape ${showShape(real.shape)}, but the imaginary part ${showShape(imag.shape)}.`,
      ),
);

export const Real = kernel<{input: TensorInfo}>('Real', ({input}) => realLike(input), ofComplex);

export const Imag = kernel<{input: TensorInfo}>('Imag', ({input}) => realLike(input), ofComplex);

export const ComplexAbs = kernel<UnaryInputs>('ComplexAbs', ({x}) => realLike(x), ofComplex);
