import {toTensor} from '../core/conversion.js';
import {op} from '../core/operation.js';
import {run, type Tensor} from '../core/tensor.js';
import type {TensorLike} from '../core/types.js';
import {ComplexAbs} from '../kernels/complex.js';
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
import {unaryOp} from './arguments/elementwise.js';

/** The absolute value, or the magnitude of a complex number. */
export const abs = op('abs', <T extends Tensor>(x: T | TensorLike): T => {
  const input = toTensor(x, 'x');
  return run(input.dtype === 'complex64' ? ComplexAbs : Abs, {x: input}, {});
});

/** `-x`. */
export const neg = unaryOp('neg', Neg);

/** `x * x`. */
export const square = unaryOp('square', Square);

/** -1, 0 or 1, by the sign of each element. NaN stays NaN. */
export const sign = unaryOp('sign', Sign);

/** Rounds up to a whole number. */
export const ceil = unaryOp('ceil', Ceil, 'float32');

/** Rounds down to a whole number. */
export const floor = unaryOp('floor', Floor, 'float32');

/** Rounds to the nearest whole number, and halves to the even one. */
export const round = unaryOp('round', Round);

/** `1 / x`. */
export const reciprocal = unaryOp('reciprocal', Reciprocal);

/** The square root. */
export const sqrt = unaryOp('sqrt', Sqrt, 'float32');

/** `1 / sqrt(x)`. */
export const rsqrt = unaryOp('rsqrt', Rsqrt, 'float32');

/** `e ** x`. */
export const exp = unaryOp('exp', Exp);

/** `exp(x) - 1`, precise near 0. */
export const expm1 = unaryOp('expm1', Expm1);

/** The natural logarithm. */
export const log = unaryOp('log', Log, 'float32');

/** `log(1 + x)`, precise near 0. */
export const log1p = unaryOp('log1p', Log1p);

/** The Gauss error function. */
export const erf = unaryOp('erf', Erf);

/** The sine of an angle in radians. */
export const sin = unaryOp('sin', Sin, 'float32');

/** The cosine of an angle in radians. */
export const cos = unaryOp('cos', Cos, 'float32');

/** The tangent of an angle in radians. */
export const tan = unaryOp('tan', Tan, 'float32');

/** The inverse sine. */
export const asin = unaryOp('asin', Asin);

/** The inverse cosine. */
export const acos = unaryOp('acos', Acos);

/** The inverse tangent. */
export const atan = unaryOp('atan', Atan);

/** The hyperbolic sine. */
export const sinh = unaryOp('sinh', Sinh);

/** The hyperbolic cosine. */
export const cosh = unaryOp('cosh', Cosh, 'float32');

/** The hyperbolic tangent. */
export const tanh = unaryOp('tanh', Tanh, 'float32');

/** The inverse hyperbolic sine. */
export const asinh = unaryOp('asinh', Asinh);

/** The inverse hyperbolic cosine. */
export const acosh = unaryOp('acosh', Acosh);

/** The inverse hyperbolic tangent. */
export const atanh = unaryOp('atanh', Atanh);
