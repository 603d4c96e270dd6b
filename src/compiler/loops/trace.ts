// Traces the step of a loop once, in place of unrolling it.
import {listInputs} from '../../core/contract.js';
import type {Value} from '../../core/program.js';
import {sameShape} from '../../core/shapes.js';
import {state} from '../../core/state.js';
import {Tape} from '../../core/tape.js';
import type {KernelCall, Tensor} from '../../core/tensor.js';
import {hasBoxed} from '../calls.js';
import {Tracer} from '../tracer.js';
import {Untraceable} from '../untraceable.js';
import {addLoop, type Body, isFloat, recordGradient, takeCalls} from './body.js';
import {traceBackward} from './gradient.js';

/** Rows and states: what a step takes, and what it gives. Of a whole loop, the rows are stacked. */
export interface Stepping {
  rows: Tensor[];
  states: Tensor[];
}

export type Step = (given: Stepping) => Stepping;

/** Takes a step whose results are thrown away. It makes what all steps share, such as the masks of dropout. */
function keepsStates({variables}: Tracer, step: Step, given: Stepping): boolean {
  const countAssignments = (): number => variables.reduce((sum, {variable}) => sum + variable.version, 0);
  const assignments = countAssignments();
  const {states} = step(given);
  if (countAssignments() !== assignments) throw new Untraceable("a loop's step assigns a variable.");
  return given.states.every(
    ({shape, dtype}, at) => dtype === states[at].dtype && sameShape(shape, states[at].shape),
  );
}

/**
 * Traces a loop along the first axis of `whole.rows`. It gives nothing where the caller must take the steps itself:
 * outside a trace, for gradients of higher orders, and where a step draws random numbers, reshapes a state
 * or has complex numbers.
 */
export function traceLoop(step: Step, whole: Stepping): Stepping | undefined {
  const {tracer, tapes} = state;
  if (!(tracer instanceof Tracer) || tracer.unrolls || tapes.length > 1) return undefined;
  const outer = state.kernelDepth === 0 ? (tapes[0] as Tape | undefined) : undefined;
  const needsGradient = (x: Tensor): boolean => isFloat(x) && Boolean(outer?.watches(x));
  const valuesOf = (tensors: Tensor[]): Value[] => tensors.map((tensor) => tracer.valueFor(tensor));
  const rows = whole.rows.map(({shape, dtype}) => tracer.standIn({shape: shape.slice(1), dtype}));
  const states = whole.states.map((x) => tracer.standIn(x));
  const sources = {
    states: states.filter(isFloat),
    rows: rows.filter((_, at) => needsGradient(whole.rows[at])),
  };
  const tape = new Tape([...sources.states, ...sources.rows]);
  const captured: Tensor[] = [];
  const start = tracer.calls.length;
  try {
    state.tapes = [];
    const isUniform = keepsStates(tracer, step, {rows, states});
    const draws = tracer.sources.size;
    // What the step uses of the outer tape's tensors becomes a source of its own tape.
    state.tapes.push({
      record({inputs}: KernelCall): void {
        for (const x of listInputs(inputs))
          if (needsGradient(x) && !tape.watches(x)) captured.push(tape.addSource(x));
      },
    });
    const next = outer ? tape.watch(() => step({rows, states})) : step({rows, states});
    state.tapes = [];
    const varying = new Set(valuesOf([...rows, ...states]));
    const calls = takeCalls(tracer, start, varying);
    if (!isUniform || tracer.sources.size > draws || hasBoxed({inputs: [...varying], calls}))
      return undefined;

    const inputs = [...whole.rows, ...whole.states, ...captured];
    const results = [...next.states, ...next.rows];
    const backward = inputs.some(needsGradient)
      ? traceBackward(tracer, {tape, calls, varying, ...sources, captured, results})
      : undefined;
    const body: Body = {
      calls,
      rows: valuesOf(rows),
      carried: states.map((x, at) => valuesOf([x, next.states[at]]) as [Value, Value]),
      stacked: valuesOf(next.rows),
    };
    const saved = backward?.reads.filter((value) => !body.rows.includes(value)) ?? [];
    body.stacked.push(...saved);
    const [length] = whole.rows[0].shape;
    const given = valuesOf([...whole.rows, ...whole.states]);
    const made = addLoop(tracer, body, given, {length, saved: saved.length, isReversed: false});
    const stacks = made.splice(results.length);
    const outputs = made.map((value) => tracer.tensorFor(value));

    state.tapes = tapes;
    if (backward) {
      const sequences = backward.reads.map(
        (value) => stacks[saved.indexOf(value)] ?? given[body.rows.indexOf(value)],
      );
      const ids = [...rows, ...states, ...captured].map(({id}) => id);
      recordGradient(inputs, outputs, (dys) => {
        const gradients = backward.add(length, sequences, dys);
        return ids.map((id) => gradients.get(id));
      });
    }
    return {states: outputs.slice(0, states.length), rows: outputs.slice(states.length)};
  } finally {
    state.tapes = tapes;
    tape.dispose();
  }
}
