import {Add} from '../../../core/contracts.js';
import {run} from '../../../core/tensor.js';
import * as contracts from '../../../contracts/arithmetic.js';
import {implementComposite} from '../forms.js';
import {implementBinary} from '../loops/elementwise.js';

export const addKernel = implementBinary(Add, (a, b) => a + b, {
  complex64: ([a, b], [c, d]) => [a + c, b + d],
});

export const subKernel = implementBinary(contracts.Sub, (a, b) => a - b, {
  complex64: ([a, b], [c, d]) => [a - c, b - d],
});

export const multiplyKernel = implementBinary(contracts.Multiply, (a, b) => a * b, {
  int32: (a, b) => Math.imul(a, b),
  complex64: ([a, b], [c, d]) => [a * c - b * d, a * d + b * c],
});

export const realDivKernel = implementBinary(contracts.RealDiv, (a, b) => a / b, {
  complex64: ([a, b], [c, d]) => [(a * c + b * d) / (c * c + d * d), (b * c - a * d) / (c * c + d * d)],
});

// The quotient is rounded to float32 first, as in TensorFlow, so that 1 // 0.1 is 10.
export const floorDivKernel = implementBinary(contracts.FloorDiv, (a, b) => Math.floor(Math.fround(a / b)), {
  int32: (a, b) => Math.floor(a / b) | 0,
});

function flooredRemainder(a: number, b: number): number {
  const remainder = a % b;
  return remainder !== 0 && remainder < 0 !== b < 0 ? remainder + b : remainder;
}

export const modKernel = implementBinary(contracts.Mod, flooredRemainder, {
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

export const powKernel = implementBinary(contracts.Pow, power, {int32: integerPower});

export const atan2Kernel = implementBinary(contracts.Atan2, (a, b) => Math.atan2(a, b));

export const maximumKernel = implementBinary(contracts.Maximum, (a, b) => Math.max(a, b));

export const minimumKernel = implementBinary(contracts.Minimum, (a, b) => Math.min(a, b));

export const squaredDifferenceKernel = implementBinary(contracts.SquaredDifference, (a, b) => (a - b) ** 2, {
  int32: (a, b) => Math.imul(a - b, a - b),
});

export const bitwiseAndKernel = implementBinary(contracts.BitwiseAnd, (a, b) => a & b);

/** A chain of sums, which the compiler fuses into one pass. */
export const addNKernel = implementComposite(contracts.AddN, (terms) =>
  terms.reduce((a, b) => run(Add, {a, b}, {})),
);
