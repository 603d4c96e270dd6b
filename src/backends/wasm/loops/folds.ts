import type {DataType} from '../../../core/dtypes.js';
import type {FunctionBuilder} from '../../../codegen/function-builder.js';
import {bits, floats, ints} from '../../../codegen/instructions.js';
import type {Expr} from '../../../codegen/ir.js';
import {type Encoding, FLOAT32, INT32} from '../../../codegen/pointer.js';

/** How the elements of a lane combine. */
export interface Fold {
  /** Tells the code that is made with it from that of other folds. */
  key: string;
  encoding: Encoding;
  initial(fn: FunctionBuilder): Expr;
  /** It may use each operand twice. */
  combine(total: Expr, value: Expr): Expr;
}

function ofFloats(name: string, initial: number, combine: Fold['combine']): Fold {
  return {key: `float ${name}`, encoding: FLOAT32, initial: (fn) => fn.floats(initial), combine};
}

function ofInts(name: string, initial: number, combine: Fold['combine']): Fold {
  return {key: `int ${name}`, encoding: INT32, initial: (fn) => fn.ints(initial), combine};
}

/** Makes NaN win in three instructions: one of the two orders gives it, and "or" leaves a NaN a NaN. */
function withNaN(pick: Fold['combine']): Fold['combine'] {
  return (a, b) => bits.or(pick(a, b), pick(b, a));
}

export function sumFold(dtype: DataType): Fold {
  return dtype === 'float32' ? ofFloats('sum', 0, floats.add) : ofInts('sum', 0, ints.add);
}

export function productFold(dtype: DataType): Fold {
  return dtype === 'float32' ? ofFloats('product', 1, floats.mul) : ofInts('product', 1, ints.mul);
}

/** The greatest element that is not NaN. */
export function greatestFold(dtype: DataType): Fold {
  return dtype === 'float32' ? ofFloats('greatest', -Infinity, floats.max) : maximumFold(dtype);
}

/** The least element that is not NaN. */
export function leastFold(dtype: DataType): Fold {
  return dtype === 'float32' ? ofFloats('least', Infinity, floats.min) : minimumFold(dtype);
}

export function maximumFold(dtype: DataType): Fold {
  if (dtype === 'float32') return ofFloats('maximum', -Infinity, withNaN(floats.max));
  return dtype === 'bool' ? ofInts('any', 0, bits.or) : ofInts('maximum', -(2 ** 31), ints.max);
}

export function minimumFold(dtype: DataType): Fold {
  if (dtype === 'float32') return ofFloats('minimum', Infinity, withNaN(floats.min));
  return dtype === 'bool' ? ofInts('all', 1, bits.and) : ofInts('minimum', 2 ** 31 - 1, ints.min);
}
