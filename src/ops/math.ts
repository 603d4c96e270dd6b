import {toTensor} from '../core/conversion.js';
import {op} from '../core/operation.js';
import {run, type Tensor} from '../core/tensor.js';
import type {TensorLike} from '../core/types.js';
import {ComplexAbs} from '../contracts/complex.js';
import * as contracts from '../contracts/math.js';
import {unaryOp} from './arguments/elementwise.js';

/** The absolute value, or the magnitude of a complex number. */
export const abs = op('abs', <T extends Tensor>(x: T | TensorLike): T => {
  const input = toTensor(x, 'x');
  return run(input.dtype === 'complex64' ? ComplexAbs : contracts.Abs, {x: input}, {});
});

/** `-x`. */
export const neg = unaryOp('neg', contracts.Neg);

/** `x * x`. */
export const square = unaryOp('square', contracts.Square);

/** -1, 0 or 1, by the sign of each element. NaN stays NaN. */
export const sign = unaryOp('sign', contracts.Sign);

/** Rounds up to a whole number. */
export const ceil = unaryOp('ceil', contracts.Ceil, 'float32');

/** Rounds down to a whole number. */
export const floor = unaryOp('floor', contracts.Floor, 'float32');

/** Rounds to the nearest whole number, and halves to the even one. */
export const round = unaryOp('round', contracts.Round);

/** `1 / x`. */
export const reciprocal = unaryOp('reciprocal', contracts.Reciprocal);

/** The square root. */
export const sqrt = unaryOp('sqrt', contracts.Sqrt, 'float32');

/** `1 / sqrt(x)`. */
export const rsqrt = unaryOp('rsqrt', contracts.Rsqrt, 'float32');

/** `e ** x`. */
export const exp = unaryOp('exp', contracts.Exp);

/** `exp(x) - 1`, precise near 0. */
export const expm1 = unaryOp('expm1', contracts.Expm1);

/** The natural logarithm. */
export const log = unaryOp('log', contracts.Log, 'float32');

/** `log(1 + x)`, precise near 0. */
export const log1p = unaryOp('log1p', contracts.Log1p);

/** The Gauss error function. */
export const erf = unaryOp('erf', contracts.Erf);

/** `1 - erf(x)`, which keeps its digits where it is small. */
export const erfc = unaryOp('erfc', contracts.Erfc);

/** The sine of an angle in radians. */
export const sin = unaryOp('sin', contracts.Sin, 'float32');

/** The cosine of an angle in radians. */
export const cos = unaryOp('cos', contracts.Cos, 'float32');

/** The tangent of an angle in radians. */
export const tan = unaryOp('tan', contracts.Tan, 'float32');

/** The inverse sine. */
export const asin = unaryOp('asin', contracts.Asin);

/** The inverse cosine. */
export const acos = unaryOp('acos', contracts.Acos);

/** The inverse tangent. */
export const atan = unaryOp('atan', contracts.Atan);

/** The hyperbolic sine. */
export const sinh = unaryOp('sinh', contracts.Sinh);

/** The hyperbolic cosine. */
export const cosh = unaryOp('cosh', contracts.Cosh, 'float32');

/** The hyperbolic tangent. */
export const tanh = unaryOp('tanh', contracts.Tanh, 'float32');

/** The inverse hyperbolic sine. */
export const asinh = unaryOp('asinh', contracts.Asinh);

/** The inverse hyperbolic cosine. */
export const acosh = unaryOp('acosh', contracts.Acosh);

/** The inverse hyperbolic tangent. */
export const atanh = unaryOp('atanh', contracts.Atanh);
