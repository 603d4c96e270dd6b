import {elu, leakyRelu, prelu, relu, relu6, selu, sigmoid, softplus} from '../../../ops/activation.js';
import {add, div} from '../../../ops/arithmetic.js';
import {abs} from '../../../ops/math.js';
import {logSoftmax, softmax} from '../../../ops/softmax.js';
import type {Executor} from '../executor.js';

export const Elu: Executor = ([x]) => elu(x);
export const Relu: Executor = ([x]) => relu(x);
export const Relu6: Executor = ([x]) => relu6(x);
export const Selu: Executor = ([x]) => selu(x);
export const Sigmoid: Executor = ([x]) => sigmoid(x);
export const Softplus: Executor = ([x]) => softplus(x);
export const Softsign: Executor = ([x]) => div(x, add(abs(x), 1));
export const Softmax: Executor = ([x]) => softmax(x);
export const LogSoftmax: Executor = ([x]) => logSoftmax(x);
export const LeakyRelu: Executor = ([x], {alpha = 0.2}) => leakyRelu(x, alpha);
export const Prelu: Executor = ([x, alpha]) => prelu(x, alpha);
