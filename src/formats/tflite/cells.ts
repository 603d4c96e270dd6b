// Recurrent cells, and the loop that runs one over a sequence.
import {stepByStep} from '../../compiler/loops/steps.js';
import {type Step, traceLoop} from '../../compiler/loops/trace.js';
import {fail} from '../../core/errors.js';
import type {Tensor} from '../../core/tensor.js';
import {requireRank} from '../../contracts/checks.js';
import {clipByValue, sigmoid} from '../../ops/activation.js';
import {add, mul, sub} from '../../ops/arithmetic.js';
import {fusedMatMul} from '../../ops/fused/products.js';
import {rsqrt} from '../../ops/math.js';
import {reverse, transpose} from '../../ops/movement.js';
import {moments} from '../../ops/statistics.js';
import {activated} from './activating.js';
import type {Attributes} from './options.js';

export interface Cell {
  /** What the inputs add to each gate. It is worked out for all steps at once. */
  project(x: Tensor): Tensor[];
  /** The next states, of which the first is the output. */
  step(projected: Tensor[], states: Tensor[]): Tensor[];
}

/** Weights are `[units, inputs]`. */
function dense(x: Tensor, weights: Tensor, bias?: Tensor): Tensor {
  return fusedMatMul({a: x, b: weights, transposeB: true, bias});
}

function clipped(x: Tensor, bound: number): Tensor {
  return bound > 0 ? clipByValue(x, -bound, bound) : x;
}

export function simpleCell([weights, recurrent, bias]: Tensor[], {activation}: Attributes): Cell {
  return {
    project: (x) => [dense(x, weights, bias)],
    step: ([projected], [hidden]) => [activated(add(projected, dense(hidden, recurrent)), {activation})],
  };
}

/**
 * Takes an LSTM's 17 weights: for the input gate, the forget gate, the candidate and the output gate come those of the
 * input, the recurrent ones, three peepholes and the biases, and then a projection with its bias. Without an input
 * gate, that is one less the forget gate. `norms` has the scales of each gate's layer norm.
 */
export function lstmCell(weights: Tensor[], norms: Tensor[], attrs: Attributes): Cell {
  const {cell_clip, proj_clip, activation, diagonal_recurrent_tensors: isDiagonal} = attrs;
  const [recurrent, biases] = [weights.slice(4, 8), weights.slice(11, 15)];
  const peepholes = [weights[8], weights[9], undefined, weights[10]];
  const [projection, projectionBias] = weights.slice(15);
  const gates = weights[0] ? [0, 1, 2, 3] : [1, 2, 3];
  const step: Cell['step'] = (projected, [hidden, cell]) => {
    const gate = (at: number, seen: Tensor): Tensor => {
      const fed = isDiagonal ? mul(hidden, recurrent[at]) : dense(hidden, recurrent[at]);
      let sum = add(projected[gates.indexOf(at)], fed);
      if (peepholes[at]) sum = add(sum, mul(seen, peepholes[at]));
      if (!norms[at]) return sum;
      const {mean, variance} = moments(sum, -1, true);
      return add(mul(mul(sub(sum, mean), rsqrt(add(variance, 1e-8))), norms[at]), biases[at]);
    };
    const forget = sigmoid(gate(1, cell));
    const input = weights[0] ? sigmoid(gate(0, cell)) : sub(1, forget);
    const next = clipped(
      add(mul(forget, cell), mul(input, activated(gate(2, cell), {activation}))),
      cell_clip,
    );
    const output = mul(sigmoid(gate(3, next)), activated(next, {activation}));
    return [projection ? clipped(dense(output, projection, projectionBias), proj_clip) : output, next];
  };
  return {project: (x) => gates.map((at) => dense(x, weights[at], norms[at] ? undefined : biases[at])), step};
}

/** Gives the outputs of all steps, and then the last states. */
export function runCell(
  cell: Cell,
  x: Tensor,
  states: Tensor[],
  isTimeMajor: boolean,
  isBackward = false,
): Tensor[] {
  requireRank(x, 3, 'input');
  const swapped = (sequence: Tensor): Tensor => (isTimeMajor ? sequence : transpose(sequence, [1, 0, 2]));
  const ordered = (sequence: Tensor): Tensor => (isBackward ? reverse(sequence, 0) : sequence);
  const steps = ordered(swapped(x));
  const [time, batch, depth] = steps.shape as number[];
  if (time === 0) fail('its input has no steps.');
  const step: Step = (given) => {
    const next = cell.step(given.rows, given.states);
    return {rows: [next[0]], states: next};
  };
  const whole = {
    rows: cell.project(steps.reshape([time * batch, depth])).map((gate) => gate.reshape([time, batch, -1])),
    states: states.map((state) => state.reshape([batch, -1])),
  };
  const end = (time > 1 && traceLoop(step, whole)) || stepByStep(step, whole, true);
  return [swapped(ordered(end.rows[0])), ...end.states];
}
