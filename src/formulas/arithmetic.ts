import {Add, Cast} from '../core/contracts.js';
import {add, formula} from './expression.js';

export const addFormula = formula(Add, ({a, b}) => add(a, b));

export const castFormula = formula(Cast, ({x}) => x);
