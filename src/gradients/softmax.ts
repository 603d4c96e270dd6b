import {gradient} from '../core/gradient-registry.js';
import {LogSoftmax, Softmax} from '../contracts/softmax.js';
import {mul, sub} from '../ops/arithmetic.js';
import {exp} from '../ops/math.js';
import {sum} from '../ops/reduction.js';

export const softmaxGradient = gradient(Softmax, {
  logits: (dy, {outputs: [y]}) => mul(sub(dy, sum(mul(dy, y), -1, true)), y),
});

export const logSoftmaxGradient = gradient(LogSoftmax, {
  logits: (dy, {outputs: [y]}) => sub(dy, mul(sum(dy, -1, true), exp(y))),
});
