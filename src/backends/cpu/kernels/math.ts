import {
  Abs,
  Acos,
  Acosh,
  Asin,
  Asinh,
  Atan,
  Atanh,
  Ceil,
  Cos,
  Cosh,
  Erf,
  Exp,
  Expm1,
  Floor,
  Log,
  Log1p,
  Neg,
  Reciprocal,
  Round,
  Rsqrt,
  Sign,
  Sin,
  Sinh,
  Sqrt,
  Square,
  Tan,
  Tanh,
} from '../../../kernels/math.js';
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

export const negKernel = implementUnary(Neg, (x) => -x, {complex64: ([a, b]) => [-a, -b]});

export const squareKernel = implementUnary(Square, (x) => x * x, {
  int32: (x) => Math.imul(x, x),
  complex64: ([a, b]) => [a * a - b * b, 2 * a * b],
});

export const expKernel = implementUnary(Exp, (x) => Math.exp(x), {
  complex64: ([a, b]) => [Math.exp(a) * Math.cos(b), Math.exp(a) * Math.sin(b)],
});

export const roundKernel = implementUnary(Round, roundHalfToEven);
export const reciprocalKernel = implementUnary(Reciprocal, (x) => 1 / x);
export const rsqrtKernel = implementUnary(Rsqrt, (x) => 1 / Math.sqrt(x));
export const erfKernel = implementUnary(Erf, errorFunction);
export const absKernel = implementUnary(Abs, Math.abs);
export const signKernel = implementUnary(Sign, Math.sign);
export const ceilKernel = implementUnary(Ceil, Math.ceil);
export const floorKernel = implementUnary(Floor, Math.floor);
export const sqrtKernel = implementUnary(Sqrt, Math.sqrt);
export const expm1Kernel = implementUnary(Expm1, Math.expm1);
export const logKernel = implementUnary(Log, Math.log);
export const log1pKernel = implementUnary(Log1p, Math.log1p);
export const sinKernel = implementUnary(Sin, Math.sin);
export const cosKernel = implementUnary(Cos, Math.cos);
export const tanKernel = implementUnary(Tan, Math.tan);
export const asinKernel = implementUnary(Asin, Math.asin);
export const acosKernel = implementUnary(Acos, Math.acos);
export const atanKernel = implementUnary(Atan, Math.atan);
export const sinhKernel = implementUnary(Sinh, Math.sinh);
export const coshKernel = implementUnary(Cosh, Math.cosh);
export const tanhKernel = implementUnary(Tanh, Math.tanh);
export const asinhKernel = implementUnary(Asinh, Math.asinh);
export const acoshKernel = implementUnary(Acosh, Math.acosh);
export const atanhKernel = implementUnary(Atanh, Math.atanh);
