import {add, mul} from '../../../ops/arithmetic.js';
import type {Executor} from '../executor.js';

export const Add: Executor = ([a, b]) => add(a, b);
export const Mul: Executor = ([a, b]) => mul(a, b);
