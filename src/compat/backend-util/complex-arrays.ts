// Complex numbers as interleaved pairs, and as separate arrays of their parts.
import type {TypedArray} from '../../core/dtypes.js';
import {fail} from '../../core/errors.js';

interface Parts<T> {
  real: T;
  imag: T;
}

function partsOf(length: number, numberAt: (index: number) => Parts<number>): Parts<Float32Array> {
  const parts = {real: new Float32Array(length), imag: new Float32Array(length)};
  for (let index = 0; index < parts.real.length; index++)
    ({real: parts.real[index], imag: parts.imag[index]} = numberAt(index));
  return parts;
}

/** One number of interleaved pairs. */
export function getComplexWithIndex(complex: Float32Array, index: number): Parts<number> {
  return {real: complex[2 * index], imag: complex[2 * index + 1]};
}

/** Sets one number of interleaved pairs. */
export function assignToTypedArray(data: TypedArray, real: number, imag: number, index: number): void {
  data[2 * index] = real;
  data[2 * index + 1] = imag;
}

/** Separate parts as interleaved pairs. */
export function mergeRealAndImagArrays(real: Float32Array, imag: Float32Array): Float32Array {
  if (real.length !== imag.length)
    fail(`${real.length} real parts do not go with ${imag.length} imaginary ones.`);
  return new Float32Array(2 * real.length).map((_, at) => (at % 2 ? imag : real)[at >> 1]);
}

/** Interleaved pairs as separate parts. */
export function splitRealAndImagArrays(complex: Float32Array): Parts<Float32Array> {
  return partsOf(complex.length / 2, (index) => getComplexWithIndex(complex, index));
}

/** The parts of the numbers at even places. */
export function complexWithEvenIndex(complex: Float32Array): Parts<Float32Array> {
  return partsOf(Math.ceil(complex.length / 4), (index) => getComplexWithIndex(complex, 2 * index));
}

/** The parts of the numbers at odd places. */
export function complexWithOddIndex(complex: Float32Array): Parts<Float32Array> {
  return partsOf(Math.floor(complex.length / 4), (index) => getComplexWithIndex(complex, 2 * index + 1));
}

/** `exp(-2πik / n)`, or for the inverse transform its conjugate. */
export function exponent(k: number, n: number, inverse: boolean): Parts<number> {
  const angle = (inverse ? 2 : -2) * Math.PI * (k / n);
  return {real: Math.cos(angle), imag: Math.sin(angle)};
}

/** `exponent` for each `k` below `n / 2`. */
export function exponents(n: number, inverse: boolean): Parts<Float32Array> {
  return partsOf(n / 2, (k) => exponent(k, n, inverse));
}
