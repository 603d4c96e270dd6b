import type {DataType} from '../../../core/dtypes.js';
import {Complex, ComplexAbs, Imag, Real} from '../../../contracts/complex.js';
import {FFT, IFFT} from '../../../contracts/spectral.js';
import {call} from '../eager.js';
import {FLOATS, implement} from '../forms.js';

const COMPLEX: DataType[] = ['complex64'];

export const complexKernel = implement(Complex, FLOATS, ({real, imag}) =>
  call('Complex', [real.handle, imag.handle]),
);
export const complexAbsKernel = implement(ComplexAbs, COMPLEX, ({x}) => call('ComplexAbs', [x.handle]));
export const realKernel = implement(Real, COMPLEX, ({input}) => call('Real', [input.handle]));
export const imagKernel = implement(Imag, COMPLEX, ({input}) => call('Imag', [input.handle]));
export const fFTKernel = implement(FFT, COMPLEX, ({input}) => call('FFT', [input.handle]));
export const iFFTKernel = implement(IFFT, COMPLEX, ({input}) => call('IFFT', [input.handle]));
