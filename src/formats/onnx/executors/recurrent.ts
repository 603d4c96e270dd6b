import type {Tensor} from '../../../core/tensor.js';
import {add, mul, sub} from '../../../ops/arithmetic.js';
import {matMul} from '../../../ops/matmul.js';
import {split} from '../../../ops/slicing.js';
import type {Attributes} from '../attributes.js';
import type {Executor} from '../executor.js';
import {type Cell, recur} from '../recurrence.js';

function recurring(cellOf: (attrs: Attributes) => Cell): Executor {
  return (inputs, attrs, _, node) => recur(cellOf(attrs), inputs, attrs, node);
}

function times(state: Tensor, weights: Tensor): Tensor {
  return matMul(state, weights, false, true);
}

function total([first, second]: Tensor[]): Tensor | undefined {
  return first && add(first, second);
}

export const RNN = recurring(() => ({
  gates: 1,
  states: 1,
  activations: ['Tanh'],
  prepare: ({recurrent, biases, activations: [activate], clipped}) => ({
    bias: total(biases),
    step: (input, [hidden]) => [activate(clipped(add(times(hidden, recurrent), input)))],
  }),
}));

// The gates are update, reset and candidate.
export const GRU = recurring(({linear_before_reset: resetsAfter}) => ({
  gates: 3,
  states: 1,
  activations: ['Sigmoid', 'Tanh'],
  prepare: ({recurrent, biases, activations: [gate, activate], clipped}) => {
    const units = recurrent.shape[0] / 3;
    const [ofGates, ofCandidate] = resetsAfter ? [] : split(recurrent, [2 * units, units]);
    const inner = resetsAfter && biases[1];
    const step = (input: Tensor, [hidden]: Tensor[]): Tensor[] => {
      const product = times(hidden, resetsAfter ? recurrent : ofGates);
      const [given, carried] = [
        split(input, 3, 1),
        split(inner ? add(product, inner) : product, resetsAfter ? 3 : 2, 1),
      ];
      const [update, reset] = [0, 1].map((at) => gate(clipped(add(given[at], carried[at]))));
      const remembered = resetsAfter ? mul(reset, carried[2]) : times(mul(reset, hidden), ofCandidate);
      return [add(mul(sub(1, update), activate(clipped(add(given[2], remembered)))), mul(update, hidden))];
    };
    return {bias: resetsAfter ? biases[0] : total(biases), step};
  },
}));

// The gates are input, output, forget and candidate. The first three have peepholes.
export const LSTM = recurring(({input_forget: isCoupled}) => ({
  gates: 4,
  states: 2,
  activations: ['Sigmoid', 'Tanh', 'Tanh'],
  prepare: ({recurrent, biases, peepholes, activations: [gate, activate, squash], clipped}) => {
    const holes = peepholes && split(peepholes, 3);
    const step = (input: Tensor, [hidden, cell]: Tensor[]): Tensor[] => {
      const sums = split(add(times(hidden, recurrent), input), 4, 1);
      const open = (at: number, seen: Tensor): Tensor =>
        gate(clipped(holes ? add(sums[at], mul(holes[at], seen)) : sums[at]));
      const admitted = open(0, cell);
      const next = add(
        mul(isCoupled ? sub(1, admitted) : open(2, cell), cell),
        mul(admitted, activate(clipped(sums[3]))),
      );
      return [mul(open(1, next), squash(next)), next];
    };
    return {bias: total(biases), step};
  },
}));
