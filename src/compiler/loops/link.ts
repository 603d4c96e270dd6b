// Runs a program that has loops. Backends get the parts between them, and the bodies, as programs of their own.
import {Pack} from '../../contracts/joining.js';
import {Unpack} from '../../contracts/slicing.js';
import {backend} from '../../core/backend-registry.js';
import {Identity} from '../../core/contracts.js';
import type {Call, Executable, Loop, Program, Value} from '../../core/program.js';
import {scoped} from '../../core/scopes.js';
import {adopt, run, type Tensor} from '../../core/tensor.js';
import type {TensorInfo} from '../../core/types.js';
import {finish, type Work} from '../../core/work.js';
import {allOperandsOf, partsOf} from '../calls.js';
import {release, retain} from '../replay.js';
import {type Builder, separateResults, withResults} from '../results.js';

/** A reference to a tensor, or to each of its rows. */
type Held = TensorInfo | TensorInfo[];

interface Part extends Omit<Executable, 'run' | 'runAsync'> {
  inputs: Value[];
  outputs: Value[];
  run(inputs: Held[], onCall?: Parameters<Executable['run']>[1]): Held[];
  runAsync?(inputs: Held[]): Work<Held[]>;
}

function releaseAll(held: Held[]): void {
  held.flat().forEach(release);
}

function withTensors<T>(given: TensorInfo[], action: (tensors: Tensor[]) => T): T {
  return scoped(() => action(given.map((info) => adopt(retain(info)))));
}

/** Runs a body once for each step. What is saved for another loop stays in rows. */
function stepByStep(
  body: Executable,
  {length, sequences, carried, saved, isReversed}: Loop,
  inputs: Held[],
): Held[] {
  const rowsOf = (held: Held): TensorInfo[] =>
    Array.isArray(held)
      ? held.map(retain)
      : withTensors([held], ([value]) => run(Unpack, {value}, {axis: 0}).map(retain));
  const rows: TensorInfo[][] = [];
  const stacks: TensorInfo[][] = [];
  const results: Held[] = [];
  const shared = inputs.slice(sequences) as TensorInfo[];
  let states = shared.splice(0, carried).map(retain);
  try {
    for (const held of inputs.slice(0, sequences)) rows.push(rowsOf(held));
    for (let count = 0; count < length; count++) {
      const time = isReversed ? length - 1 - count : count;
      const made = body.run([...rows.map((each) => each[time]), ...states, ...shared]);
      releaseAll(states);
      states = made.splice(0, carried);
      made.forEach((row, at) => ((stacks[at] ??= [])[time] = row));
    }
    results.push(...states.map(retain));
    stacks.forEach((stack, at) =>
      results.push(
        at < stacks.length - saved
          ? withTensors(stack, (parts) => retain(run(Pack, parts, {axis: 0})))
          : stack.map(retain),
      ),
    );
    return results.splice(0);
  } finally {
    releaseAll([...rows, ...stacks, states, ...results]);
  }
}

/** Gives each output of a body a place of its own, by copying those that are inputs, constants or the same. */
function withDistinctOutputs(body: Program): Program {
  const [{calls, outputs: made}, results] = separateResults(body);
  const unclaimed = new Set(made);
  const outputs = results.map(({source}) => {
    if (unclaimed.delete(source)) return source;
    const copy = {shape: source.shape, dtype: source.dtype};
    calls.push({kernelName: Identity.name, inputs: {x: source}, attrs: {}, outputs: [copy]});
    return copy;
  });
  return {...body, calls, outputs};
}

function* loopPart(call: Call, loop: Loop, {optimize, build}: Builder): Work<Part> {
  const body = yield* optimize(loop.body);
  const compiling = backend().compileLoop?.({...loop, body: withDistinctOutputs(body)}, call.outputs);
  const whole = compiling && (yield* compiling);
  const executable = whole ?? (yield* withResults(body, build));
  return {
    ...executable,
    runAsync: undefined,
    inputs: call.inputs as Value[],
    outputs: call.outputs,
    run(inputs, onCall): Held[] {
      const start = performance.now();
      const outputs = whole ? whole.run(inputs as TensorInfo[]) : stepByStep(executable, loop, inputs);
      onCall?.(call, performance.now() - start);
      return outputs;
    },
  };
}

/** Cuts a program into its loops and the runs of calls between them. `parts` gets each as soon as it is built. */
function* buildParts(program: Program, builder: Builder, parts: Part[]): Work<void> {
  const groups: Call[][] = [];
  for (const call of program.calls) {
    if (call.loop || groups.length === 0 || groups[groups.length - 1][0].loop) groups.push([]);
    groups[groups.length - 1].push(call);
  }
  const needed = new Set(program.outputs);
  for (const calls of groups.reverse()) {
    const made = new Set(calls.flatMap(partsOf).flatMap(({outputs}) => outputs));
    const inputs = [...new Set(calls.flatMap(allOperandsOf))].filter(
      (value) => !value.constant && !made.has(value),
    );
    const outputs = [...made].filter((value) => needed.has(value));
    const [{loop}] = calls;
    parts.unshift(
      loop
        ? yield* loopPart(calls[0], loop, builder)
        : ({...(yield* withResults({inputs, calls, outputs}, builder.build)), inputs, outputs} as Part),
    );
    for (const value of inputs) needed.add(value);
  }
}

export function* linkLoops(program: Program, builder: Builder): Work<Executable> {
  const parts: Part[] = [];
  try {
    yield* buildParts(program, builder, parts);
  } catch (error) {
    for (const part of parts) part.dispose();
    throw error;
  }
  const lastUse = new Map(
    parts.flatMap((part) => [...part.outputs, ...part.inputs].map((value) => [value, part])),
  );
  const constants = new Map(
    [...lastUse.keys()].flatMap((value) => (value.constant ? [[value, retain(value.constant)]] : [])),
  );
  for (const value of program.outputs) lastUse.delete(value);
  function* runParts(
    given: TensorInfo[],
    isAsync: boolean,
    onCall?: Parameters<Executable['run']>[1],
  ): Work<TensorInfo[]> {
    const held = new Map<Value, Held>(program.inputs.map((value, at) => [value, retain(given[at])]));
    try {
      for (const part of parts) {
        const inputs = part.inputs.map((value) => constants.get(value) ?? (held.get(value) as Held));
        const made = isAsync && part.runAsync ? yield* part.runAsync(inputs) : part.run(inputs, onCall);
        part.outputs.forEach((value, at) => held.set(value, made[at]));
        for (const [value, each] of held)
          if (lastUse.get(value) === part && held.delete(value)) releaseAll([each]);
      }
      return program.outputs.map((value) => retain(held.get(value) as TensorInfo));
    } finally {
      releaseAll([...held.values()]);
    }
  }
  return {
    arenaBytes: Math.max(...parts.map(({arenaBytes = 0}) => arenaBytes)),
    bytes: parts.reduce((sum, {bytes = 0}) => sum + bytes, 0),
    run: (given, onCall) => finish(runParts(given, false, onCall)),
    runAsync: (given) => runParts(given, true),
    dispose(): void {
      for (const part of parts) part.dispose();
      constants.forEach(release);
      constants.clear();
    },
  };
}
