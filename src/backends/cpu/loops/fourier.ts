// Complex numbers are interleaved pairs throughout.
import type {TypedArray} from '../../../core/dtypes.js';

/** Transforms one row in place. */
type Transform = (row: Float64Array) => void;

/** The points `exp(-πi * halfTurns(k))` of the unit circle. */
function unitPoints(count: number, halfTurns: (k: number) => number): Float64Array {
  const points = new Float64Array(2 * count);
  for (let k = 0; k < count; k++) {
    points[2 * k] = Math.cos(Math.PI * halfTurns(k));
    points[2 * k + 1] = -Math.sin(Math.PI * halfTurns(k));
  }
  return points;
}

/** Sets the first elements of `out` to `a * b`, for each of `b`. With a sign of -1 it takes the conjugate of `a`. */
function multiply(a: Float64Array, sign: number, b: Float64Array, out: Float64Array): void {
  for (let at = 0; at < b.length; at += 2) {
    const [real, imag] = [a[at], sign * a[at + 1]];
    out[at] = real * b[at] - imag * b[at + 1];
    out[at + 1] = real * b[at + 1] + imag * b[at];
  }
}

/** The transform of Cooley and Tukey, for a length that is a power of two. */
function radixTwo(length: number): Transform {
  const twiddles = unitPoints(length >> 1, (k) => (2 * k) / length);
  const reversed = new Int32Array(length);
  for (let k = 1; k < length; k++) reversed[k] = (reversed[k >> 1] >> 1) + (k & 1) * (length >> 1);
  const original = new Float64Array(2 * length);
  return (row) => {
    original.set(row);
    for (let k = 0; k < length; k++) {
      row[2 * k] = original[2 * reversed[k]];
      row[2 * k + 1] = original[2 * reversed[k] + 1];
    }
    for (let half = 2; half <= length; half *= 2) {
      const step = (2 * length) / half;
      for (let start = 0; start < 2 * length; start += 2 * half) {
        for (let even = start, turn = 0; even < start + half; even += 2, turn += step) {
          const odd = even + half;
          const real = row[odd] * twiddles[turn] - row[odd + 1] * twiddles[turn + 1];
          const imag = row[odd] * twiddles[turn + 1] + row[odd + 1] * twiddles[turn];
          row[odd] = row[even] - real;
          row[odd + 1] = row[even + 1] - imag;
          row[even] += real;
          row[even + 1] += imag;
        }
      }
    }
  };
}

/** Bluestein's transform of any length: a convolution with a chirp, done by transforms of a power of two. */
function anyLength(length: number): Transform {
  const padded = 2 ** Math.ceil(Math.log2(2 * length - 1));
  const transform = radixTwo(padded);
  const chirp = unitPoints(length, (k) => Number(BigInt(k) ** 2n % BigInt(2 * length)) / length);
  const filter = new Float64Array(2 * padded);
  for (let k = 0; k < length; k++) {
    const mirror = (padded - k) % padded;
    filter[2 * k] = filter[2 * mirror] = chirp[2 * k] / padded;
    filter[2 * k + 1] = filter[2 * mirror + 1] = -chirp[2 * k + 1] / padded;
  }
  transform(filter);
  for (let at = 1; at < filter.length; at += 2) filter[at] = -filter[at];
  const work = new Float64Array(2 * padded);
  return (row) => {
    multiply(row, 1, chirp, work.fill(0));
    transform(work);
    // The inverse transform is the conjugate of the transform of the conjugate.
    multiply(work, -1, filter, work);
    transform(work);
    multiply(work, -1, chirp, row);
  };
}

/** The discrete Fourier transform, or its inverse, of each row of `length` complex numbers. */
export function transformRows(input: TypedArray, length: number, isInverse: boolean, out: TypedArray): void {
  const transform = (length & (length - 1)) === 0 ? radixTwo(length) : anyLength(length);
  const [sign, scale] = isInverse ? [-1, 1 / length] : [1, 1];
  const row = new Float64Array(2 * length);
  for (let start = 0; start < input.length; start += row.length) {
    for (let at = 0; at < row.length; at++) row[at] = input[start + at] * (at & 1 ? sign : 1);
    transform(row);
    for (let at = 0; at < row.length; at++) out[start + at] = row[at] * (at & 1 ? sign * scale : scale);
  }
}
