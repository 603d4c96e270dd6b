import type {Executable, Program, Value} from '../core/program.js';
import type {TensorInfo} from '../core/types.js';
import type {Work} from '../core/work.js';
import {contractOf, operandsOf} from './calls.js';
import {dropDeadCalls} from './passes/dead-calls.js';
import {release, retain} from './replay.js';

/** A result of a traced function: an input, a constant or an output of its program, seen in some shape. */
export interface Result {
  source: Value;
  shape: number[];
}

/** The two stages from a trace to something that runs. */
export interface Builder {
  optimize(program: Program): Work<Program>;
  /** Takes a program whose results have been separated. */
  build(program: Program): Work<Executable>;
}

/** Leaves a backend only distinct outputs that take work; views, inputs and constants share their buffers. */
export function separateResults(program: Program): [Program, Result[]] {
  const roots = new Map<Value, Value>();
  for (const call of program.calls) {
    const [x] = operandsOf(call);
    if (contractOf(call)?.view) roots.set(call.outputs[0], roots.get(x) ?? x);
  }
  const results = program.outputs.map((value) => ({source: roots.get(value) ?? value, shape: value.shape}));
  const outputs = new Set(results.map(({source}) => source).filter(({constant}) => !constant));
  for (const input of program.inputs) outputs.delete(input);
  return [dropDeadCalls({...program, outputs: [...outputs]}), results];
}

/** Builds a program whose outputs may be any values. */
export function* withResults(
  whole: Program,
  build: (program: Program, results: Result[]) => Work<Executable>,
): Work<Executable> {
  const [program, results] = separateResults(whole);
  const executable = yield* build(program, results);
  const constants = results.flatMap(({source}) => (source.constant ? [retain(source.constant)] : []));
  const slots = new Map([...program.inputs, ...program.outputs].map((value, index) => [value, index]));
  const resultsOf = (inputs: TensorInfo[], made: TensorInfo[]): TensorInfo[] => {
    const buffers = [...inputs, ...made];
    const outputs = results.map(({source, shape}) => ({
      ...retain(source.constant ?? buffers[slots.get(source) as number]),
      shape,
    }));
    made.forEach(release);
    return outputs;
  };
  return {
    ...executable,
    run: (inputs, onCall) => resultsOf(inputs, executable.run(inputs, onCall)),
    *runAsync(inputs): Work<TensorInfo[]> {
      return resultsOf(
        inputs,
        executable.runAsync ? yield* executable.runAsync(inputs) : executable.run(inputs),
      );
    },
    dispose(): void {
      executable.dispose();
      constants.splice(0).forEach(release);
    },
  };
}
