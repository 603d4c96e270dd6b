import {addFormula, maximumFormula, minimumFormula, multiplyFormula} from '../../../formulas/arithmetic.js';
import {lowestValue} from '../../../kernels/pooling.js';
import type {Fold} from './reduce.js';

export const sumFold: Fold = {formula: addFormula, initial: () => 0};

export const productFold: Fold = {formula: multiplyFormula, initial: () => 1};

export const maximumFold: Fold = {formula: maximumFormula, initial: lowestValue};

export const minimumFold: Fold = {
  formula: minimumFormula,
  initial: (dtype) => (dtype === 'int32' ? 2 ** 31 - 1 : Infinity),
};
