import {gradient} from '../core/gradient-registry.js';
import {Complex, ComplexAbs, Imag, Real} from '../contracts/complex.js';
import {divNoNan, mul} from '../ops/arithmetic.js';
import {complex, imag, real} from '../ops/complex.js';
import {zerosLike} from '../ops/filling.js';
import {unaryGradient} from './shared/unary-gradient.js';

export const complexGradient = gradient(Complex, {real: (dy) => real(dy), imag: (dy) => imag(dy)});

export const realGradient = gradient(Real, {input: (dy) => complex(dy, zerosLike(dy))});

export const imagGradient = gradient(Imag, {input: (dy) => complex(zerosLike(dy), dy)});

export const complexAbsGradient = unaryGradient(ComplexAbs, (dy, x, y) => mul(x, divNoNan(dy, y)));
