import {type Contract, kernel, like, type NoAttributes} from '../core/contract.js';
import {type UnaryInputs, withRole} from '../core/contracts.js';
import type {DataType} from '../core/dtypes.js';

/** An elementwise kernel of one input. The output has the input's dtype unless one is given. */
export function unaryKernel<A = NoAttributes>(
  name: string,
  dtype?: DataType,
  accepts?: DataType[],
): Contract<UnaryInputs, A> {
  return kernel<UnaryInputs, A>(name, ({x}) => like(x, x.dtype === 'complex64' ? x.dtype : dtype), {
    elementwise: true,
    accepts,
  });
}

export const Abs = unaryKernel('Abs');
export const Neg = unaryKernel('Neg', undefined, ['complex64']);
export const Square = unaryKernel('Square', undefined, ['complex64']);
export const Sign = withRole('rounding', unaryKernel('Sign'));
export const Ceil = withRole('rounding', unaryKernel('Ceil'));
export const Floor = withRole('rounding', unaryKernel('Floor'));
export const Round = withRole('rounding', unaryKernel('Round'));
export const Exp = unaryKernel('Exp', 'float32', ['complex64']);
export const Reciprocal = unaryKernel('Reciprocal', 'float32');
export const Sqrt = unaryKernel('Sqrt', 'float32');
export const Rsqrt = unaryKernel('Rsqrt', 'float32');
export const Expm1 = unaryKernel('Expm1', 'float32');
export const Log = unaryKernel('Log', 'float32');
export const Log1p = unaryKernel('Log1p', 'float32');
export const Erf = unaryKernel('Erf', 'float32');
export const Erfc = unaryKernel('Erfc', 'float32');
export const Sin = unaryKernel('Sin', 'float32');
export const Cos = unaryKernel('Cos', 'float32');
export const Tan = unaryKernel('Tan', 'float32');
export const Asin = unaryKernel('Asin', 'float32');
export const Acos = unaryKernel('Acos', 'float32');
export const Atan = unaryKernel('Atan', 'float32');
export const Sinh = unaryKernel('Sinh', 'float32');
export const Cosh = unaryKernel('Cosh', 'float32');
export const Tanh = unaryKernel('Tanh', 'float32');
export const Asinh = unaryKernel('Asinh', 'float32');
export const Acosh = unaryKernel('Acosh', 'float32');
export const Atanh = unaryKernel('Atanh', 'float32');
