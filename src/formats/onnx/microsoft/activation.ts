import type {Tensor} from '../../../core/tensor.js';
import {sigmoid} from '../../../ops/activation.js';
import {add, mul} from '../../../ops/arithmetic.js';
import {gelu} from '../../../ops/transformer.js';
import type {Executor} from '../executor.js';

export const Gelu: Executor = ([x]) => gelu(x);
export const BiasGelu: Executor = ([x, bias]) => gelu(add(x, bias));
export const FastGelu: Executor = ([x, bias]) => gelu(bias ? add<Tensor>(x, bias) : x, true);
export const QuickGelu: Executor = ([x], {alpha = 1.702}) => mul(x, sigmoid(mul(x, alpha)));
