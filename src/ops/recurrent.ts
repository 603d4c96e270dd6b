import {toTensor, toTensors} from '../core/conversion.js';
import {op} from '../core/operation.js';
import type {Scalar, Tensor1D, Tensor2D, TensorLike} from '../core/types.js';
import {requireRank} from '../contracts/checks.js';
import {sigmoid} from './activation.js';
import {add, mul} from './arithmetic.js';
import {concat} from './joining.js';
import {tanh} from './math.js';
import {matMul} from './matmul.js';
import {split} from './slicing.js';

/** One step of a cell: from the input, the cell state and the hidden state to the next two states. */
export type LSTMCellFunc = (data: Tensor2D, c: Tensor2D, h: Tensor2D) => [Tensor2D, Tensor2D];

/** One step of an LSTM cell, giving the next `[c, h]`. The kernel's columns are the input gate, the candidate, the forget gate and the output gate. */
export const basicLSTMCell = op(
  'basicLSTMCell',
  (
    forgetBias: Scalar | TensorLike,
    lstmKernel: Tensor2D | TensorLike,
    lstmBias: Tensor1D | TensorLike,
    data: Tensor2D | TensorLike,
    c: Tensor2D | TensorLike,
    h: Tensor2D | TensorLike,
  ): [Tensor2D, Tensor2D] => {
    const joined = concat([toTensor(data, 'data'), toTensor(h, 'h')], 1);
    requireRank(joined, 2, 'data');
    const gates = add(matMul(joined, toTensor(lstmKernel, 'lstmKernel')), toTensor(lstmBias, 'lstmBias'));
    const [input, candidate, forget, output] = split(gates, 4, 1);
    const kept = mul(toTensor(c, 'c'), sigmoid(add(toTensor(forgetBias, 'forgetBias'), forget)));
    const state = add<Tensor2D>(mul(sigmoid(input), tanh(candidate)), kept);
    return [state, mul(tanh(state), sigmoid(output))];
  },
);

/** One step of a stack of cells, each of which reads the hidden state of the one before. Gives the next `[c, h]`. */
export const multiRNNCell = op(
  'multiRNNCell',
  (
    lstmCells: LSTMCellFunc[],
    data: Tensor2D | TensorLike,
    c: (Tensor2D | TensorLike)[],
    h: (Tensor2D | TensorLike)[],
  ): [Tensor2D[], Tensor2D[]] => {
    let input = toTensor(data, 'data');
    const [cellStates, hiddenStates] = [toTensors<Tensor2D>(c, 'c'), toTensors<Tensor2D>(h, 'h')];
    const next = lstmCells.map((cell, layer) => {
      const states = cell(input, cellStates[layer], hiddenStates[layer]);
      input = states[1];
      return states;
    });
    return [next.map((states) => states[0]), next.map((states) => states[1])];
  },
);
