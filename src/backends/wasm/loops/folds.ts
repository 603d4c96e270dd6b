import type {DataType} from '../../../core/dtypes.js';
import type {FunctionBuilder} from '../../../codegen/function-builder.js';
import {type Expr, f32x4, i32x4, v128} from '../../../codegen/instructions.js';

/** How the elements of a lane combine. */
export interface Fold {
  /** Tells the code that is made with it from that of other folds. */
  key: string;
  initial(fn: FunctionBuilder): Expr;
  /** It may use each operand twice. */
  combine(total: Expr, value: Expr): Expr;
}

function ofFloats(name: string, initial: number, combine: Fold['combine']): Fold {
  return {key: `float ${name}`, initial: (fn) => fn.floats(initial), combine};
}

function ofInts(name: string, initial: number, combine: Fold['combine']): Fold {
  return {key: `int ${name}`, initial: (fn) => fn.ints(initial), combine};
}

/** Makes NaN win in three instructions: one of the two orders gives it, and "or" leaves a NaN a NaN. */
function withNaN(pick: Fold['combine']): Fold['combine'] {
  return (a, b) => v128.or(pick(a, b), pick(b, a));
}

export function sumFold(dtype: DataType): Fold {
  return dtype === 'float32' ? ofFloats('sum', 0, f32x4.add) : ofInts('sum', 0, i32x4.add);
}

export function productFold(dtype: DataType): Fold {
  return dtype === 'float32' ? ofFloats('product', 1, f32x4.mul) : ofInts('product', 1, i32x4.mul);
}

/** The greatest element that is not NaN. */
export function greatestFold(dtype: DataType): Fold {
  return dtype === 'float32' ? ofFloats('greatest', -Infinity, f32x4.max) : maximumFold(dtype);
}

/** The least element that is not NaN. */
export function leastFold(dtype: DataType): Fold {
  return dtype === 'float32' ? ofFloats('least', Infinity, f32x4.min) : minimumFold(dtype);
}

export function maximumFold(dtype: DataType): Fold {
  if (dtype === 'float32') return ofFloats('maximum', -Infinity, withNaN(f32x4.max));
  return dtype === 'bool' ? ofInts('any', 0, v128.or) : ofInts('maximum', -(2 ** 31), i32x4.max);
}

export function minimumFold(dtype: DataType): Fold {
  if (dtype === 'float32') return ofFloats('minimum', Infinity, withNaN(f32x4.min));
  return dtype === 'bool' ? ofInts('all', 1, v128.and) : ofInts('minimum', 2 ** 31 - 1, i32x4.min);
}
