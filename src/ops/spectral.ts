// Each transform works on the last axis, which may have any length.
import {toTensor} from '../core/conversion.js';
import {fail} from '../core/errors.js';
import {op} from '../core/operation.js';
import {parseAxis} from '../core/shapes.js';
import {run, type Tensor} from '../core/tensor.js';
import {FFT, IFFT} from '../contracts/spectral.js';
import {complex, imag, real} from './complex.js';
import {concat} from './joining.js';
import {neg} from './math.js';
import {reverse} from './movement.js';
import {fitLastAxis, lastAxisRange} from './signal/last-axis.js';

/** The discrete Fourier transform of complex numbers. */
export const fft = op('fft', (input: Tensor): Tensor => run(FFT, {input: toTensor(input, 'input')}, {}));

/** The inverse of `fft`. */
export const ifft = op('ifft', (input: Tensor): Tensor => run(IFFT, {input: toTensor(input, 'input')}, {}));

/** The first `fftLength / 2 + 1` terms of the transform of real numbers, which are cut or padded to that length. */
export const rfft = op('rfft', (input: Tensor, fftLength?: number): Tensor => {
  const signal = toTensor(input, 'input', 'float32');
  const length = fftLength ?? signal.shape[parseAxis(-1, signal.rank)];
  if (!(Number.isInteger(length) && length > 0))
    fail(`the length must be whole and above 0, but is ${length}.`);
  const spectrum = fft(fitLastAxis(signal, length).cast('complex64'));
  const terms = Math.floor(length / 2) + 1;
  return complex(fitLastAxis(real(spectrum), terms), fitLastAxis(imag(spectrum), terms));
});

/** The inverse of `rfft` for an even length: `2 * (terms - 1)` real numbers. */
export const irfft = op('irfft', (input: Tensor): Tensor => {
  const half = toTensor(input, 'input', 'complex64');
  const terms = half.shape[parseAxis(-1, half.rank)];
  if (terms <= 2) return real(ifft(half));
  const mirrored = (part: Tensor): Tensor => reverse(lastAxisRange(part, 1, terms - 2), -1);
  const [reals, imags] = [real(half), imag(half)];
  return real(ifft(complex(concat([reals, mirrored(reals)], -1), concat([imags, neg(mirrored(imags))], -1))));
});
