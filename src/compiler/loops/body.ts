// Cuts the body of a loop out of a trace.
import type {GradConfig} from '../../core/gradient-registry.js';
import type {Call, Loop, Program, Value} from '../../core/program.js';
import {state} from '../../core/state.js';
import {recordCustomCall} from '../../core/tape.js';
import type {Tensor} from '../../core/tensor.js';
import type {Spec} from '../../core/types.js';
import {operandsOf} from '../calls.js';
import {dropDeadCalls} from '../passes/dead-calls.js';
import type {Tracer} from '../tracer.js';
import {linkLoops} from './link.js';

/** One step of a loop, as it was traced. */
export interface Body {
  calls: Call[];
  /** A row of each sequence. */
  rows: Value[];
  /** Each state as the step starts, and as it ends. */
  carried: [Value, Value][];
  /** The rows that it adds to the results. */
  stacked: Value[];
}

export function isFloat({dtype}: Spec): boolean {
  return dtype === 'float32';
}

/** Takes the calls from `start` on that depend on `varying` out of the trace, and adds their outputs to that. The others run once. */
export function takeCalls({calls}: Tracer, start: number, varying: Set<Value>): Call[] {
  const taken: Call[] = [];
  for (const call of calls.splice(start)) {
    const varies = operandsOf(call).some((value) => varying.has(value));
    (varies ? taken : calls).push(call);
    if (varies) for (const value of call.outputs) varying.add(value);
  }
  return taken;
}

/** A body as a program. What it reads and does not make joins its inputs. */
export function programOf({calls, rows, carried, stacked}: Body): Program {
  const inputs = new Set([...rows, ...carried.map(([before]) => before)]);
  const program = dropDeadCalls({
    inputs: [],
    calls,
    outputs: [...carried.map(([, after]) => after), ...stacked],
  });
  const made = new Set(program.calls.flatMap(({outputs}) => outputs));
  for (const value of [...program.calls.flatMap(operandsOf), ...program.outputs])
    if (!value.constant && !made.has(value)) inputs.add(value);
  return {...program, inputs: [...inputs]};
}

/** Adds a loop over `given`, which are the sequences and then the initial states. Gives the last states and the stacks. */
export function addLoop(
  tracer: Tracer,
  body: Body,
  given: Value[],
  course: Pick<Loop, 'length' | 'saved' | 'isReversed'>,
): Value[] {
  const program = programOf(body);
  const loop: Loop = {...course, body: program, sequences: body.rows.length, carried: body.carried.length};
  const outputs = program.outputs.map(({shape, dtype}, at) => ({
    shape: at < loop.carried ? shape : [loop.length, ...shape],
    dtype,
  }));
  const inputs = [...given, ...program.inputs.slice(given.length)];
  // No two loops are equal calls.
  tracer.calls.push({
    kernelName: 'Loop',
    inputs,
    attrs: {id: state.nextTensorId++},
    outputs,
    loop,
    labels: tracer.labels,
  });
  tracer.link = linkLoops;
  return [...outputs];
}

/** Tells the tapes that `outputs` come from `inputs`. `pullBack` gives the gradient of each input that has one. */
export function recordGradient(
  inputs: Tensor[],
  outputs: Tensor[],
  pullBack: (dys: Tensor[]) => (Tensor | undefined)[],
): void {
  const gradFunc: GradConfig['gradFunc'] = (dys) =>
    Object.fromEntries(pullBack([dys].flat()).flatMap((dx, at) => (dx ? [[at, (): Tensor => dx]] : [])));
  const kernelName = 'Loop';
  recordCustomCall(
    {kernelName, inputs, attrs: {}, outputs},
    {kernelName, gradFunc, othersAreConstant: true},
    [],
  );
}
