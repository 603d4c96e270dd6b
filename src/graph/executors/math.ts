import {fail} from '../../core/errors.js';
import {clipByValue} from '../../ops/activation.js';
import {add, maximum, minimum, mul, sub} from '../../ops/arithmetic.js';
import {complex, imag, real} from '../../ops/complex.js';
import {isFinite, isInf, isNaN} from '../../ops/logic.js';
import {
  abs,
  acos,
  acosh,
  asin,
  asinh,
  atan,
  atanh,
  ceil,
  cos,
  cosh,
  erf,
  exp,
  expm1,
  floor,
  log,
  log1p,
  neg,
  reciprocal,
  round,
  rsqrt,
  sign,
  sin,
  sinh,
  sqrt,
  square,
  tan,
  tanh,
} from '../../ops/math.js';
import {type Executor, reading} from '../executor.js';
import {wrapping} from '../narrow-types.js';
import {number} from '../values.js';

export const Abs = wrapping(([x]) => abs(x));
export const ComplexAbs: Executor = ([x]) => abs(x);
export const Acos: Executor = ([x]) => acos(x);
export const Acosh: Executor = ([x]) => acosh(x);
export const Asin: Executor = ([x]) => asin(x);
export const Asinh: Executor = ([x]) => asinh(x);
export const Atan: Executor = ([x]) => atan(x);
export const Atanh: Executor = ([x]) => atanh(x);
export const Ceil: Executor = ([x]) => ceil(x);
export const Cos: Executor = ([x]) => cos(x);
export const Cosh: Executor = ([x]) => cosh(x);
export const Erf: Executor = ([x]) => erf(x);
export const Exp: Executor = ([x]) => exp(x);
export const Expm1: Executor = ([x]) => expm1(x);
export const Floor: Executor = ([x]) => floor(x);
export const IsFinite: Executor = ([x]) => isFinite(x);
export const IsInf: Executor = ([x]) => isInf(x);
export const IsNan: Executor = ([x]) => isNaN(x);
export const Log: Executor = ([x]) => log(x);
export const Log1p: Executor = ([x]) => log1p(x);
export const Neg = wrapping(([x]) => neg(x));
export const Reciprocal: Executor = ([x]) => reciprocal(x);
export const Round: Executor = ([x]) => round(x);
export const Rsqrt: Executor = ([x]) => rsqrt(x);
export const Sign: Executor = ([x]) => sign(x);
export const Sin: Executor = ([x]) => sin(x);
export const Sinh: Executor = ([x]) => sinh(x);
export const Sqrt: Executor = ([x]) => sqrt(x);
export const Square = wrapping(([x]) => square(x));
export const Tan: Executor = ([x]) => tan(x);
export const Tanh: Executor = ([x]) => tanh(x);
export const Real: Executor = ([x]) => real(x);
export const Imag: Executor = ([x]) => imag(x);
export const Complex: Executor = ([realPart, imaginaryPart]) => complex(realPart, imaginaryPart);
export const ClipByValue: Executor = ([x, low, high]) => maximum(minimum(x, high), low);

/** Rounds to the levels that quantised training has used: a grid over the range, shifted so that it holds zero. */
export const FakeQuantWithMinMaxVars = reading([1, 2], ([x, low, high], attrs) => {
  const {num_bits = 8, narrow_range} = attrs;
  const [from, to] = low ? [number(low), number(high)] : [attrs.min, attrs.max];
  if (from === 0 && to === 0) return mul(x, 0);
  if (!(from < to)) fail(`the range [${from}, ${to}] is empty.`);
  const steps = 2 ** num_bits - (narrow_range ? 2 : 1);
  const scale = Math.fround((to - from) / steps);
  const start = -Math.min(steps, Math.max(0, Math.round(Math.fround(-from / scale)))) * scale;
  const clipped = clipByValue(x, start, start + steps * scale);
  return add(mul(floor(add(mul(sub(clipped, start), 1 / scale), 0.5)), scale), start);
});
