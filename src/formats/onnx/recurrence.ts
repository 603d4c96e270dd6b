// What RNN, GRU and LSTM share: directions, lengths, activations and the loop over time.
import {stepByStep} from '../../compiler/loops/steps.js';
import {type Step, traceLoop} from '../../compiler/loops/trace.js';
import {fail} from '../../core/errors.js';
import {showShape} from '../../core/shapes.js';
import type {Tensor} from '../../core/tensor.js';
import type {Node} from '../../graph/graph.js';
import {clipByValue} from '../../ops/activation.js';
import {add} from '../../ops/arithmetic.js';
import {zeros} from '../../ops/filling.js';
import {stack} from '../../ops/joining.js';
import {greater, less, where} from '../../ops/logic.js';
import {matMul} from '../../ops/matmul.js';
import {reverse} from '../../ops/movement.js';
import {split, unstack} from '../../ops/slicing.js';
import {type Activation, activationsOf} from './activations.js';
import {choose, wants} from './arguments.js';
import type {Attributes} from './attributes.js';
import {integers, placesOn} from './indices.js';
import {moveAxis} from './layouts.js';

/** What a cell has of one direction. */
export interface Direction {
  /** `[gates * units, units]`. */
  recurrent: Tensor;
  /** The biases of the input and of the recurrent product, if there are any. */
  biases: Tensor[];
  peepholes?: Tensor;
  activations: Activation[];
  /** Applies `clip` to the input of a gate's activation. */
  clipped: Activation;
}

export interface Cell {
  gates: number;
  states: number;
  activations: string[];
  /** Gives what is added to the projected inputs, and the step from a row of those and the states to the next states. */
  prepare(direction: Direction): {bias?: Tensor; step(input: Tensor, states: Tensor[]): Tensor[]};
}

/** Runs a cell over a batch of sequences, and gives all its outputs and then its last states. */
export function recur(cell: Cell, inputs: Tensor[], attrs: Attributes, node: Node): (Tensor | undefined)[] {
  const [given, kernels, recurrents, biases, lengths, ...rest] = inputs;
  const {direction = 'forward', hidden_size, layout, clip, activations: names = []} = attrs;
  const reversals = choose('direction', direction, {
    forward: [false],
    reverse: [true],
    bidirectional: [false, true],
  });
  const timeFirst = (x: Tensor): Tensor => (layout ? moveAxis(x, 0, 1) : x);
  const x = timeFirst(given);
  const [time, batch] = x.shape as number[];
  const units = recurrents.shape[2] as number;
  if (
    x.rank !== 3 ||
    `${recurrents.shape}` !== `${[reversals.length, cell.gates * units, hidden_size ?? units]}`
  )
    fail(
      `the input ${showShape(given.shape)} and the weights ${showShape(recurrents.shape)} do not fit direction=${direction} and hidden_size=${hidden_size}.`,
    );
  const count = cell.activations.length;
  if (names.length % count) fail(`its attribute activations=${names} must have ${count} for each direction.`);
  const activations = activationsOf(names.length > 0 ? names : cell.activations, attrs);
  // A view keeps the identity of a weight, and so its packed copy.
  const byDirection = (all?: Tensor): Tensor[] =>
    !all ? [] : reversals.length > 1 ? unstack(all) : [all.reshape(all.shape.slice(1))];
  const [kernel, recurrent, bias, peepholes] = [kernels, recurrents, biases, rest[cell.states]].map(
    byDirection,
  );
  const initial = Array.from({length: cell.states}, (_, at) => byDirection(rest[at] && timeFirst(rest[at])));
  const limits = lengths?.reshape([batch, 1]);
  const nothing = zeros([batch, units]);

  const runs = reversals.map((isReversed, at) => {
    const prepared = cell.prepare({
      recurrent: recurrent[at],
      biases: bias[at] ? split(bias[at], 2) : [],
      peepholes: peepholes[at],
      activations: activations.slice((at * count) % activations.length),
      clipped: (gate) => (clip === undefined ? gate : clipByValue(gate, -clip, clip)),
    });
    const projected = matMul(x, kernel[at], false, true);
    const rows = [prepared.bias ? add(projected, prepared.bias) : projected];
    if (limits) rows.push(less(placesOn(x, 0), limits));
    const step: Step = ({rows: [input, isLive], states}) => {
      const next = prepared.step(input, states);
      return {
        rows: wants(node, 0) ? [isLive ? where(isLive, next[0], nothing) : next[0]] : [],
        states: isLive ? next.map((state, position) => where(isLive, state, states[position])) : next,
      };
    };
    const inOrder = (sequence: Tensor): Tensor => (isReversed && time > 1 ? reverse(sequence, 0) : sequence);
    const whole = {rows: rows.map(inOrder), states: initial.map((states) => states[at] ?? nothing)};
    const end = (time > 1 && traceLoop(step, whole)) || stepByStep(step, whole, true);
    const states = end.states.map((state) =>
      limits ? where(greater(limits, integers(0)), state, nothing) : state,
    );
    return [end.rows[0] ? inOrder(end.rows[0]) : zeros([0, batch, units]), ...states];
  });
  return runs[0].map((_, output) => {
    if (!wants(node, output)) return undefined;
    const axis = output === 0 ? 1 : 0;
    const joined = stack(
      runs.map((outputs) => outputs[output]),
      axis,
    );
    return layout ? moveAxis(joined, axis + 1, 0) : joined;
  });
}
