import * as contracts from '../../../contracts/math.js';
import {Gelu} from '../../../contracts/transformer.js';
import {implementUnary} from '../loops/elementwise.js';

function roundHalfToEven(x: number): number {
  return Math.abs(x % 1) === 0.5 ? 2 * Math.round(x / 2) : Math.round(x);
}

/** Sums the series whose terms all have the sign of `x`, so that nothing cancels. */
function errorFunction(x: number): number {
  if (Math.abs(x) > 4) return Math.sign(x);
  let sum = x;
  for (let term = x, divisor = 3; Math.abs(term) > 1e-10 * Math.abs(sum); divisor += 2) {
    term *= (2 * x * x) / divisor;
    sum += term;
  }
  return (2 / Math.sqrt(Math.PI)) * Math.exp(-x * x) * sum;
}

/** In the tail, Laplace's continued fraction. */
function complementaryErrorFunction(x: number): number {
  if (!(x > 2)) return 1 - errorFunction(x);
  let fraction = x;
  for (let depth = 40; depth > 0; depth--) fraction = x + depth / 2 / fraction;
  return Math.exp(-x * x) / Math.sqrt(Math.PI) / fraction;
}

export const negKernel = implementUnary(contracts.Neg, (x) => -x, {complex64: ([a, b]) => [-a, -b]});

export const squareKernel = implementUnary(contracts.Square, (x) => x * x, {
  int32: (x) => Math.imul(x, x),
  complex64: ([a, b]) => [a * a - b * b, 2 * a * b],
});

export const expKernel = implementUnary(contracts.Exp, (x) => Math.exp(x), {
  complex64: ([a, b]) => [Math.exp(a) * Math.cos(b), Math.exp(a) * Math.sin(b)],
});

export const roundKernel = implementUnary(contracts.Round, roundHalfToEven);
export const reciprocalKernel = implementUnary(contracts.Reciprocal, (x) => 1 / x);
export const rsqrtKernel = implementUnary(contracts.Rsqrt, (x) => 1 / Math.sqrt(x));
export const erfKernel = implementUnary(contracts.Erf, errorFunction);
export const erfcKernel = implementUnary(contracts.Erfc, complementaryErrorFunction);
export const geluKernel = implementUnary(Gelu, (x) =>
  x === -Infinity ? 0 : 0.5 * x * complementaryErrorFunction(-Math.SQRT1_2 * x),
);
export const absKernel = implementUnary(contracts.Abs, Math.abs);
export const signKernel = implementUnary(contracts.Sign, Math.sign);
export const ceilKernel = implementUnary(contracts.Ceil, Math.ceil);
export const floorKernel = implementUnary(contracts.Floor, Math.floor);
export const sqrtKernel = implementUnary(contracts.Sqrt, Math.sqrt);
export const expm1Kernel = implementUnary(contracts.Expm1, Math.expm1);
export const logKernel = implementUnary(contracts.Log, Math.log);
export const log1pKernel = implementUnary(contracts.Log1p, Math.log1p);
export const sinKernel = implementUnary(contracts.Sin, Math.sin);
export const cosKernel = implementUnary(contracts.Cos, Math.cos);
export const tanKernel = implementUnary(contracts.Tan, Math.tan);
export const asinKernel = implementUnary(contracts.Asin, Math.asin);
export const acosKernel = implementUnary(contracts.Acos, Math.acos);
export const atanKernel = implementUnary(contracts.Atan, Math.atan);
export const sinhKernel = implementUnary(contracts.Sinh, Math.sinh);
export const coshKernel = implementUnary(contracts.Cosh, Math.cosh);
export const tanhKernel = implementUnary(contracts.Tanh, Math.tanh);
export const asinhKernel = implementUnary(contracts.Asinh, Math.asinh);
export const acoshKernel = implementUnary(contracts.Acosh, Math.acosh);
export const atanhKernel = implementUnary(contracts.Atanh, Math.atanh);
