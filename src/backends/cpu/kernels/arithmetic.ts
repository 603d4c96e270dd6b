import {Add} from '../../../core/contracts.js';
import {
  AddN,
  Atan2,
  BitwiseAnd,
  FloorDiv,
  Maximum,
  Minimum,
  Mod,
  Multiply,
  Pow,
  RealDiv,
  SquaredDifference,
  Sub,
} from '../../../kernels/arithmetic.js';
import {addInTurn} from '../../composites/arithmetic.js';
import {implementComposite} from '../forms.js';
import {implementBinary} from '../loops/elementwise.js';

export const addKernel = implementBinary(Add, (a, b) => a + b, {
  complex64: ([a, b], [c, d]) => [a + c, b + d],
});

export const subKernel = implementBinary(Sub, (a, b) => a - b, {
  complex64: ([a, b], [c, d]) => [a - c, b - d],
});

export const multiplyKernel = implementBinary(Multiply, (a, b) => a * b, {
  int32: (a, b) => Math.imul(a, b),
  complex64: ([a, b], [c, d]) => [a * c - b * d, a * d + b * c],
});

export const realDivKernel = implementBinary(RealDiv, (a, b) => a / b, {
  complex64: ([a, b], [c, d]) => [(a * c + b * d) / (c * c + d * d), (b * c - a * d) / (c * c + d * d)],
});

// The quotient is rounded to float32 first, as in TensorFlow, so that 1 // 0.1 is 10.
export const floorDivKernel = implementBinary(FloorDiv, (a, b) => Math.floor(Math.fround(a / b)), {
  int32: (a, b) => Math.floor(a / b) | 0,
});

function flooredRemainder(a: number, b: number): number {
  const remainder = a % b;
  return remainder !== 0 && remainder < 0 !== b < 0 ? remainder + b : remainder;
}

export const modKernel = implementBinary(Mod, flooredRemainder, {
  int32: (a, b) => flooredRemainder(a, b) | 0,
});

/** C's `pow`, which differs from JavaScript's where the base is 1 or -1. */
function power(base: number, exponent: number): number {
  return base === 1 || (base === -1 && Math.abs(exponent) === Infinity) ? 1 : base ** exponent;
}

function integerPower(base: number, exponent: number): number {
  if (exponent < 0) return (base ** exponent) | 0;
  let result = 1;
  for (; exponent > 0; exponent >>= 1, base = Math.imul(base, base)) {
    if (exponent & 1) result = Math.imul(result, base);
  }
  return result;
}

export const powKernel = implementBinary(Pow, power, {int32: integerPower});

export const atan2Kernel = implementBinary(Atan2, (a, b) => Math.atan2(a, b));

export const maximumKernel = implementBinary(Maximum, (a, b) => Math.max(a, b));

export const minimumKernel = implementBinary(Minimum, (a, b) => Math.min(a, b));

export const squaredDifferenceKernel = implementBinary(SquaredDifference, (a, b) => (a - b) ** 2, {
  int32: (a, b) => Math.imul(a - b, a - b),
});

export const bitwiseAndKernel = implementBinary(BitwiseAnd, (a, b) => a & b);

export const addNKernel = implementComposite(AddN, addInTurn);
