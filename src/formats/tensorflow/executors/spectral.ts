import type {Tensor} from '../../../core/tensor.js';
import {mul} from '../../../ops/arithmetic.js';
import {complex, imag, real} from '../../../ops/complex.js';
import {concat} from '../../../ops/joining.js';
import {reverse} from '../../../ops/movement.js';
import {pad} from '../../../ops/padding.js';
import {slice} from '../../../ops/slicing.js';
import {fft, ifft, irfft, rfft} from '../../../ops/spectral.js';
import {type Executor, reading} from '../executor.js';
import {number} from '../../../graph/values.js';

export const FFT: Executor = ([x]) => fft(x);
export const IFFT: Executor = ([x]) => ifft(x);
export const RFFT = reading([1], ([x, length]) => rfft(x, length && number(length)));

export const IRFFT = reading([1], ([x, given]) => {
  const bins = x.shape[x.rank - 1];
  const length = given ? number(given) : 2 * (bins - 1);
  if (length === 2 * (bins - 1)) return irfft(x);
  // For any other length, build the whole spectrum: the upper bins are the lower ones' conjugates.
  const lower = Math.floor(length / 2) + 1;
  const mirrored = (part: Tensor, factor: number): Tensor => {
    const rows = pad(part.reshape([-1, bins]), [
      [0, 0],
      [0, Math.max(0, lower - bins)],
    ]);
    const upper = reverse(slice(rows, [0, Math.min(1, length - lower)], [-1, length - lower]), 1);
    return concat([slice(rows, [0, 0], [-1, lower]), mul(upper, factor)], 1);
  };
  return real(ifft(complex(mirrored(real(x), 1), mirrored(imag(x), -1)))).reshape([
    ...x.shape.slice(0, -1),
    length,
  ]);
});
