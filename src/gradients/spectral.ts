import {gradient} from '../core/gradient-registry.js';
import {FFT, IFFT} from '../contracts/spectral.js';
import {mul} from '../ops/arithmetic.js';
import {fft, ifft} from '../ops/spectral.js';

export const fFTGradient = gradient(FFT, {input: (dy) => mul(ifft(dy), dy.shape[dy.rank - 1])});

export const iFFTGradient = gradient(IFFT, {input: (dy) => mul(fft(dy), 1 / dy.shape[dy.rank - 1])});
