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
import {NUMBERS, unary} from '../forms.js';

export const absKernel = unary(Abs, NUMBERS);
export const negKernel = unary(Neg, NUMBERS);
export const squareKernel = unary(Square, NUMBERS);
export const signKernel = unary(Sign, NUMBERS);
export const ceilKernel = unary(Ceil);
export const floorKernel = unary(Floor);
export const roundKernel = unary(Round);
export const expKernel = unary(Exp);
export const reciprocalKernel = unary(Reciprocal);
export const sqrtKernel = unary(Sqrt);
export const rsqrtKernel = unary(Rsqrt);
export const expm1Kernel = unary(Expm1);
export const logKernel = unary(Log);
export const log1pKernel = unary(Log1p);
export const erfKernel = unary(Erf);
export const sinKernel = unary(Sin);
export const cosKernel = unary(Cos);
export const tanKernel = unary(Tan);
export const asinKernel = unary(Asin);
export const acosKernel = unary(Acos);
export const atanKernel = unary(Atan);
export const sinhKernel = unary(Sinh);
export const coshKernel = unary(Cosh);
export const tanhKernel = unary(Tanh);
export const asinhKernel = unary(Asinh);
export const acoshKernel = unary(Acosh);
export const atanhKernel = unary(Atanh);
