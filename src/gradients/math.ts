import {gradient} from '../core/gradient-registry.js';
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
} from '../kernels/math.js';
import {add, div, mul, sub} from '../ops/arithmetic.js';
import {cos, cosh, exp, neg, rsqrt, sign, sin, sinh, square} from '../ops/math.js';
import {conjugate} from './shared/conjugate.js';
import {unaryGradient} from './shared/unary-gradient.js';

export const signGradient = gradient(Sign, {});
export const ceilGradient = gradient(Ceil, {});
export const floorGradient = gradient(Floor, {});
export const roundGradient = gradient(Round, {});
export const absGradient = unaryGradient(Abs, (dy, x) => mul(dy, sign(x)));
export const negGradient = unaryGradient(Neg, (dy) => neg(dy));
export const squareGradient = unaryGradient(Square, (dy, x) => mul(dy, conjugate(add(x, x))));
export const reciprocalGradient = unaryGradient(Reciprocal, (dy, _, y) => neg(mul(dy, square(y))));
export const sqrtGradient = unaryGradient(Sqrt, (dy, _, y) => div(dy, add(y, y)));
export const rsqrtGradient = unaryGradient(Rsqrt, (dy, _, y) => mul(mul(mul(dy, -0.5), y), square(y)));
export const expGradient = unaryGradient(Exp, (dy, _, y) => mul(dy, conjugate(y)));
export const expm1Gradient = unaryGradient(Expm1, (dy, x) => mul(dy, exp(x)));
export const logGradient = unaryGradient(Log, (dy, x) => div(dy, x));
export const log1pGradient = unaryGradient(Log1p, (dy, x) => div(dy, add(x, 1)));
export const erfGradient = unaryGradient(Erf, (dy, x) =>
  mul(dy, mul(exp(neg(square(x))), 2 / Math.sqrt(Math.PI))),
);
export const sinGradient = unaryGradient(Sin, (dy, x) => mul(dy, cos(x)));
export const cosGradient = unaryGradient(Cos, (dy, x) => neg(mul(dy, sin(x))));
export const tanGradient = unaryGradient(Tan, (dy, _, y) => mul(dy, add(square(y), 1)));
export const asinGradient = unaryGradient(Asin, (dy, x) => mul(dy, rsqrt(sub(1, square(x)))));
export const acosGradient = unaryGradient(Acos, (dy, x) => neg(mul(dy, rsqrt(sub(1, square(x))))));
export const atanGradient = unaryGradient(Atan, (dy, x) => div(dy, add(square(x), 1)));
export const sinhGradient = unaryGradient(Sinh, (dy, x) => mul(dy, cosh(x)));
export const coshGradient = unaryGradient(Cosh, (dy, x) => mul(dy, sinh(x)));
export const tanhGradient = unaryGradient(Tanh, (dy, _, y) => mul(dy, sub(1, square(y))));
export const asinhGradient = unaryGradient(Asinh, (dy, _, y) => div(dy, cosh(y)));
export const acoshGradient = unaryGradient(Acosh, (dy, _, y) => div(dy, sinh(y)));
export const atanhGradient = unaryGradient(Atanh, (dy, x) => div(dy, sub(1, square(x))));
