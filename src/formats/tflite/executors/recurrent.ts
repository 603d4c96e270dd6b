// Each gives its outputs and then its next states, which the reader has written back to their variables.
import {fail} from '../../../core/errors.js';
import type {Tensor} from '../../../core/tensor.js';
import {add, mul} from '../../../ops/arithmetic.js';
import {concat} from '../../../ops/joining.js';
import {matMul} from '../../../ops/matmul.js';
import {sum} from '../../../ops/reduction.js';
import {slice} from '../../../ops/slicing.js';
import {activated} from '../activating.js';
import {type Cell, lstmCell, runCell, simpleCell} from '../cells.js';
import type {Executor} from '../executor.js';

function stepOnce(cell: Cell, x: Tensor, states: Tensor[]): Tensor[] {
  const next = cell.step(
    cell.project(x),
    states.map((state) => state.reshape([x.shape[0], -1])),
  );
  return [next[0], ...next];
}

export const RNN: Executor = (inputs, attrs) =>
  stepOnce(simpleCell(inputs.slice(1), attrs), inputs[0], [inputs[4]]);

export const UNIDIRECTIONAL_SEQUENCE_RNN: Executor = (inputs, attrs) =>
  runCell(simpleCell(inputs.slice(1), attrs), inputs[0], [inputs[4]], attrs.time_major);

export const LSTM: Executor = (inputs, attrs) => {
  if (attrs.basic_kernel)
    fail('its basic kernel is not supported. Convert the model with a later converter.');
  return stepOnce(lstmCell(inputs.slice(1, 18), inputs.slice(20), attrs), inputs[0], inputs.slice(18, 20));
};

export const UNIDIRECTIONAL_SEQUENCE_LSTM: Executor = (inputs, attrs) =>
  runCell(
    lstmCell(inputs.slice(1, 18), inputs.slice(20), attrs),
    inputs[0],
    inputs.slice(18, 20),
    attrs.time_major,
  );

interface Direction {
  weights: Tensor[];
  /** Those of the auxiliary input, one for each of the first weights. */
  auxiliary: Tensor[];
  states: Tensor[];
}

/** An auxiliary input with weights is more input. One without is the input of the backward direction. */
function bothWays(
  [x, more]: Tensor[],
  directions: Direction[],
  cellOf: (weights: Tensor[]) => Cell,
  isTimeMajor: boolean,
  merges: boolean,
): Tensor[] {
  const [forward, backward] = directions.map(({weights, auxiliary, states}, at) => {
    const input = !more ? x : auxiliary.some(Boolean) ? concat([x, more], 2) : [x, more][at];
    const joined = weights.map((each, gate) =>
      more && auxiliary[gate] ? concat([each, auxiliary[gate]], 1) : each,
    );
    return runCell(cellOf(joined), input, states, isTimeMajor, at === 1);
  });
  const outputs = [forward[0], backward[0]];
  return [...(merges ? [concat(outputs, 2)] : outputs), ...forward.slice(1), ...backward.slice(1)];
}

export const BIDIRECTIONAL_SEQUENCE_RNN: Executor = (inputs, attrs) => {
  const directions = [0, 1].map((at) => ({
    weights: inputs.slice(1 + 4 * at, 4 + 4 * at),
    auxiliary: [inputs[10 + at]],
    states: [inputs[4 + 4 * at]],
  }));
  return bothWays(
    [inputs[0], inputs[9]],
    directions,
    (weights) => simpleCell(weights, attrs),
    attrs.time_major,
    attrs.merge_outputs,
  );
};

export const BIDIRECTIONAL_SEQUENCE_LSTM: Executor = (inputs, attrs) => {
  const directions = [0, 1].map((at) => ({
    weights: inputs.slice(1 + 17 * at, 18 + 17 * at),
    auxiliary: inputs.slice(40 + 4 * at, 44 + 4 * at),
    states: inputs.slice(35 + 2 * at, 37 + 2 * at),
  }));
  return bothWays(
    [inputs[0], inputs[39]],
    directions,
    (weights) => lstmCell(weights, [], attrs),
    !attrs.batch_major,
    attrs.merge_outputs,
  );
};

/** Each filter remembers its last responses and weighs them by age. A unit is the sum of `rank` filters. */
export const SVDF: Executor = ([x, byFeature, byAge, bias, state], attrs) => {
  const [batch, filters] = [x.shape[0], byAge.shape[0]];
  const responses = matMul(x, byFeature, false, true).reshape([batch, filters, 1]);
  const memory = concat([slice(state.reshape([batch, filters, -1]), [0, 0, 1]), responses], 2);
  const y = sum(mul(memory, byAge).reshape([batch, filters / attrs.rank, -1]), 2);
  return [activated(bias ? add(y, bias) : y, attrs), memory.reshape(state.shape)];
};
