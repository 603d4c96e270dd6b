import {leakyRelu, relu} from '../../../ops/activation.js';
import type {Executor} from '../executor.js';

export const Relu: Executor = ([x]) => relu(x);
export const LeakyRelu: Executor = ([x], {alpha = 0.01}) => leakyRelu(x, alpha);
