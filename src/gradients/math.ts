import {gradient} from '../core/gradient-registry.js';
import * as contracts from '../contracts/math.js';
import {add, div, mul, sub} from '../ops/arithmetic.js';
import {cos, cosh, exp, neg, rsqrt, sign, sin, sinh, square} from '../ops/math.js';
import {conjugate} from './shared/conjugate.js';
import {unaryGradient} from './shared/unary-gradient.js';

export const signGradient = gradient(contracts.Sign, {});
export const ceilGradient = gradient(contracts.Ceil, {});
export const floorGradient = gradient(contracts.Floor, {});
export const roundGradient = gradient(contracts.Round, {});
export const absGradient = unaryGradient(contracts.Abs, (dy, x) => mul(dy, sign(x)));
export const negGradient = unaryGradient(contracts.Neg, (dy) => neg(dy));
export const squareGradient = unaryGradient(contracts.Square, (dy, x) => mul(dy, conjugate(add(x, x))));
export const reciprocalGradient = unaryGradient(contracts.Reciprocal, (dy, _, y) => neg(mul(dy, square(y))));
export const sqrtGradient = unaryGradient(contracts.Sqrt, (dy, _, y) => div(dy, add(y, y)));
export const rsqrtGradient = unaryGradient(contracts.Rsqrt, (dy, _, y) =>
  mul(mul(mul(dy, -0.5), y), square(y)),
);
export const expGradient = unaryGradient(contracts.Exp, (dy, _, y) => mul(dy, conjugate(y)));
export const expm1Gradient = unaryGradient(contracts.Expm1, (dy, x) => mul(dy, exp(x)));
export const logGradient = unaryGradient(contracts.Log, (dy, x) => div(dy, x));
export const log1pGradient = unaryGradient(contracts.Log1p, (dy, x) => div(dy, add(x, 1)));
export const erfGradient = unaryGradient(contracts.Erf, (dy, x) =>
  mul(dy, mul(exp(neg(square(x))), 2 / Math.sqrt(Math.PI))),
);
export const erfcGradient = unaryGradient(contracts.Erfc, (dy, x) =>
  mul(dy, mul(exp(neg(square(x))), -2 / Math.sqrt(Math.PI))),
);
export const sinGradient = unaryGradient(contracts.Sin, (dy, x) => mul(dy, cos(x)));
export const cosGradient = unaryGradient(contracts.Cos, (dy, x) => neg(mul(dy, sin(x))));
export const tanGradient = unaryGradient(contracts.Tan, (dy, _, y) => mul(dy, add(square(y), 1)));
export const asinGradient = unaryGradient(contracts.Asin, (dy, x) => mul(dy, rsqrt(sub(1, square(x)))));
export const acosGradient = unaryGradient(contracts.Acos, (dy, x) => neg(mul(dy, rsqrt(sub(1, square(x))))));
export const atanGradient = unaryGradient(contracts.Atan, (dy, x) => div(dy, add(square(x), 1)));
export const sinhGradient = unaryGradient(contracts.Sinh, (dy, x) => mul(dy, cosh(x)));
export const coshGradient = unaryGradient(contracts.Cosh, (dy, x) => mul(dy, sinh(x)));
export const tanhGradient = unaryGradient(contracts.Tanh, (dy, _, y) => mul(dy, sub(1, square(y))));
export const asinhGradient = unaryGradient(contracts.Asinh, (dy, _, y) => div(dy, cosh(y)));
export const acoshGradient = unaryGradient(contracts.Acosh, (dy, _, y) => div(dy, sinh(y)));
export const atanhGradient = unaryGradient(contracts.Atanh, (dy, x) => div(dy, sub(1, square(x))));
