// The gradient of a loop is a loop that runs the other way, over the values that the first one saved.
import {Add, Fill} from '../../core/contracts.js';
import type {Call, Value} from '../../core/program.js';
import type {Tape} from '../../core/tape.js';
import {run, type Tensor} from '../../core/tensor.js';
import type {Spec} from '../../core/types.js';
import {contractOf} from '../calls.js';
import type {Tracer} from '../tracer.js';
import {addLoop, type Body, isFloat, programOf, recordGradient, takeCalls} from './body.js';

/** A forward step that has run under a tape. */
export interface Taped {
  tape: Tape;
  calls: Call[];
  /** The values that differ from step to step. */
  varying: Set<Value>;
  /** The tape's sources, in this order: float states, the rows that need a gradient, and tensors from outside. */
  states: Tensor[];
  rows: Tensor[];
  captured: Tensor[];
  /** The next states, and then the rows of the results. */
  results: Tensor[];
}

export interface Backward {
  /** The values of a forward step that it reads. */
  reads: Value[];
  /** Adds the loop, given a sequence for each of those. Gives the gradients by the ids of the tape's sources. */
  add(length: number, sequences: Value[], dys: Tensor[]): Map<number, Tensor>;
}

function zerosLike({shape, dtype}: Spec): Tensor {
  return run(Fill, {}, {shape, value: 0, dtype});
}

/** Traces the gradient of one step. It carries the states' gradients, and the sums of those of what was captured. */
export function traceBackward(
  tracer: Tracer,
  {tape, calls, varying, states, rows, captured, results}: Taped,
): Backward {
  const valueOf = (tensor: Tensor): Value => tracer.valueFor(tensor);
  const start = tracer.calls.length;
  const flows = results.map((result) => (isFloat(result) ? tracer.standIn(result) : undefined));
  const end = tracer.standIn({shape: [], dtype: 'float32'});
  tape.watch(() => recordGradient(results, [end], () => flows));
  const sources = [...states, ...rows, ...captured];
  const gradients = tape.backpropagate(end, end).map((dx, at) => dx ?? zerosLike(sources[at]));
  const sums = captured.map((x) => tracer.standIn(x));
  const added = gradients.splice(states.length + rows.length).map((b, at) => run(Add, {a: sums[at], b}, {}));
  const given = flows.filter((flow) => flow !== undefined).map(valueOf);
  const starts = [...given.slice(0, states.length), ...sums.map(valueOf)];
  const ends = [...gradients.slice(0, states.length), ...added].map(valueOf);
  const body: Body = {
    // Views cost nothing to take again, and so what they show is saved only once.
    calls: [
      ...calls.filter((call) => contractOf(call)?.view),
      ...takeCalls(tracer, start, new Set([...varying, ...given, ...starts])),
    ],
    rows: given.slice(states.length),
    carried: starts.map((value, at) => [value, ends[at]]),
    stacked: gradients.slice(states.length).map(valueOf),
  };
  const reads = programOf(body).inputs.filter((value) => varying.has(value));
  body.rows.push(...reads);
  const ids = [...states, ...captured, ...rows].map(({id}) => id);
  return {
    reads,
    add(length, sequences, dys): Map<number, Tensor> {
      const last = dys.filter((_, at) => flows[at]).map(valueOf);
      const stacks = last.splice(states.length);
      const initial = [...last, ...sums.map(zerosLike).map(valueOf)];
      const made = addLoop(tracer, body, [...stacks, ...sequences, ...initial], {
        length,
        saved: 0,
        isReversed: true,
      });
      return new Map(made.map((value, at) => [ids[at], tracer.tensorFor(value)]));
    },
  };
}
