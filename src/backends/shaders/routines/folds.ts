import type {DataType} from '../../../core/dtypes.js';
import {addFormula, maximumFormula, minimumFormula, multiplyFormula} from '../../../formulas/arithmetic.js';
import type {Formula} from '../../../formulas/expression.js';
import {lowestValue} from '../../../contracts/pooling.js';

/** How elements combine, and the result for none. */
export interface Fold {
  formula: Formula;
  initial(dtype: DataType): number;
}

export const sumFold: Fold = {formula: addFormula, initial: () => 0};

export const productFold: Fold = {formula: multiplyFormula, initial: () => 1};

export const maximumFold: Fold = {formula: maximumFormula, initial: lowestValue};

export const minimumFold: Fold = {
  formula: minimumFormula,
  initial: (dtype) => (dtype === 'int32' ? 2 ** 31 - 1 : Infinity),
};
