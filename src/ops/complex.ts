import {toTensor} from '../core/conversion.js';
import {op} from '../core/operation.js';
import {run, type Tensor} from '../core/tensor.js';
import type {TensorLike} from '../core/types.js';
import {Complex, Imag, Real} from '../contracts/complex.js';
import {zerosLike} from './filling.js';

/** A complex64 tensor from its real and imaginary parts, which have one shape. */
export const complex = op('complex', <T extends Tensor>(real: T | TensorLike, imag: T | TensorLike): T =>
  run(Complex, {real: toTensor(real, 'real'), imag: toTensor(imag, 'imag')}, {}),
);

/** The real part. That of a real tensor is the tensor. */
export const real = op('real', <T extends Tensor>(input: T | TensorLike): T => {
  const z = toTensor(input, 'input');
  return z.dtype === 'complex64' || z.dtype === 'string' ? run(Real, {input: z}, {}) : z;
});

/** The imaginary part. That of a real tensor is zero. */
export const imag = op('imag', <T extends Tensor>(input: T | TensorLike): T => {
  const z = toTensor(input, 'input');
  return z.dtype === 'complex64' || z.dtype === 'string' ? run(Imag, {input: z}, {}) : zerosLike(z);
});
