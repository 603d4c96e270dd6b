import type {Tensor} from '../../core/tensor.js';
import {complex, imag, real} from '../../ops/complex.js';
import {neg} from '../../ops/math.js';

/** The complex conjugate. As in TensorFlow, a gradient is `dy` times the conjugate of the derivative. */
export function conjugate(x: Tensor): Tensor {
  return x.dtype === 'complex64' ? complex(real(x), neg(imag(x))) : x;
}
