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
import {abs, ceil, div, floor, formula, less, mul, neg, round, select, sqrt} from './expression.js';
import {cosh, erf, exp, expm1, sinh, tanh} from './functions/exponential.js';
import {acosh, asinh, atanh, log, log1p} from './functions/logarithm.js';
import {acos, asin, atan, cos, sin, tan} from './functions/trigonometry.js';

export const squareFormula = formula(Square, ({x}) => mul(x, x));
export const signFormula = formula(Sign, ({x}) => select(less(0, x), 1, select(less(x, 0), -1, x)));
export const reciprocalFormula = formula(Reciprocal, ({x}) => div(1, x));
export const rsqrtFormula = formula(Rsqrt, ({x}) => div(1, sqrt(x)));
export const ceilFormula = formula(Ceil, ({x}) => (x.kind === 'int' ? x : ceil(x)));
export const floorFormula = formula(Floor, ({x}) => (x.kind === 'int' ? x : floor(x)));
export const roundFormula = formula(Round, ({x}) => (x.kind === 'int' ? x : round(x)));
export const absFormula = formula(Abs, ({x}) => abs(x));
export const negFormula = formula(Neg, ({x}) => neg(x));
export const sqrtFormula = formula(Sqrt, ({x}) => sqrt(x));
export const expFormula = formula(Exp, ({x}) => exp(x));
export const expm1Formula = formula(Expm1, ({x}) => expm1(x));
export const logFormula = formula(Log, ({x}) => log(x));
export const log1pFormula = formula(Log1p, ({x}) => log1p(x));
export const erfFormula = formula(Erf, ({x}) => erf(x));
export const sinFormula = formula(Sin, ({x}) => sin(x));
export const cosFormula = formula(Cos, ({x}) => cos(x));
export const tanFormula = formula(Tan, ({x}) => tan(x));
export const asinFormula = formula(Asin, ({x}) => asin(x));
export const acosFormula = formula(Acos, ({x}) => acos(x));
export const atanFormula = formula(Atan, ({x}) => atan(x));
export const sinhFormula = formula(Sinh, ({x}) => sinh(x));
export const coshFormula = formula(Cosh, ({x}) => cosh(x));
export const tanhFormula = formula(Tanh, ({x}) => tanh(x));
export const asinhFormula = formula(Asinh, ({x}) => asinh(x));
export const acoshFormula = formula(Acosh, ({x}) => acosh(x));
export const atanhFormula = formula(Atanh, ({x}) => atanh(x));
