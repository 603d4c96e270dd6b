import type {Module} from '../../../codegen/target.js';
import {operandsOf} from '../../../compiler/calls.js';
import {release} from '../../../compiler/replay.js';
import {mapInputs} from '../../../core/contract.js';
import type {TypedArray} from '../../../core/dtypes.js';
import type {HostConfig, HostTensor} from '../../../core/kernel-forms.js';
import type {Call, Executable, Program, Value} from '../../../core/program.js';
import {sizeOf} from '../../../core/shapes.js';
import type {Spec, TensorInfo} from '../../../core/types.js';
import type {Work} from '../../../core/work.js';
import type {WasmBackend} from '../backend.js';
import type {Operand, Place} from '../launch.js';
import {writeWord} from '../runtime/arguments.js';
import type {Heap} from '../runtime/heap.js';
import {loadingModule} from '../runtime/module.js';
import {Constants} from './constants.js';
import type {Detachable, Move, runDetached} from './detached.js';
import {Linker} from './link.js';
import {record} from './record.js';

let detach: typeof runDetached | undefined;

/** Without this call, asynchronous runs stay on the calling thread, and what moves them stays out of a bundle. */
export function installDetachedRuns(run: typeof runDetached): void {
  detach = run;
}

export function runOnHost(
  heap: Heap,
  kernel: HostConfig,
  {inputs, attrs, outputs}: Call,
  operandOf: (value: Value) => Operand,
): void {
  const locate = (value: Value): Parameters<Heap['view']> => {
    const {place, offset, shape, dtype} = operandOf(value);
    return [place.address + 4 * offset, sizeOf(shape), dtype];
  };
  const read = (value: Value): HostTensor => ({
    shape: value.shape,
    dtype: value.dtype,
    values: heap[value.dtype === 'bool' ? 'copy' : 'view'](...locate(value)),
  });
  const results = kernel.onHost(mapInputs(inputs, read), attrs, outputs);
  outputs.forEach((value, index) => heap.view(...locate(value)).set(results[index].values as TypedArray));
}

/** A compiled program, whose inputs and outputs may be anywhere in the heap. */
export interface Bound extends Omit<Executable, 'run'> {
  constants: Constants;
  detachable: Detachable;
  /** The places of the inputs and then the outputs. */
  ports: Place[];
  /** Points the code at the place's new address. */
  bind(place: Place, address: number): void;
  /** Starts a use of the heap, and finds the arena and the constants. */
  begin(): void;
  runStages(onCall?: (call: Call, milliseconds: number) => void): void;
}

/** A program as one module, with its sizes as constants and its weights packed. */
export function* linkProgram(backend: WasmBackend, program: Program, firstShared?: number): Work<Bound> {
  const settings = backend.settingsFor();
  const {stages, arena, arenaBytes, ports, operandOf} = yield* record(program, settings, true, firstShared);
  const {runtime} = backend;
  const {heap, residency, threads} = runtime;
  const linker = new Linker();
  const moves: Move[][] = [];
  for (const {call, launches, reading, host} of stages) {
    for (const {place} of reading?.addresses ?? []) linker.keep(place);
    if (host) for (const value of operandsOf(call)) linker.keep(operandOf(value).place);
    const own: Move[] = host
      ? [(): void => runOnHost(heap, host, call, operandOf)]
      : reading
        ? [(): void => reading.run(heap)]
        : [];
    for (const launch of launches) {
      yield;
      own.push(linker.link(launch));
    }
    moves.push(own);
  }
  const {words} = linker;
  const constants = new Constants(backend);
  let module: Module;
  try {
    yield* constants.take(linker);
    module = yield* loadingModule(residency, settings.target, linker.functions);
  } catch (error) {
    constants.dispose();
    throw error;
  }
  const {own, shared} = constants;

  const write = (index: number): void => writeWord(words[index], own.address / 4 + index, heap);
  const uses = new Map<Place, number[]>(
    [arena, ...ports, ...shared.keys(), ...constants.perRun].map((place) => [place, []]),
  );
  words.forEach((word, index) => {
    write(index);
    if (typeof word === 'object' && 'place' in word) uses.get(word.place)?.push(index);
  });
  const bind = (place: Place, address: number): void => {
    place.address = address;
    uses.get(place)?.forEach(write);
  };

  const bound: Bound = {
    arenaBytes,
    bytes: own.bytes + module.bytes,
    constants,
    ports,
    bind,
    detachable: {
      moves: moves.flat(),
      module,
      arena,
      arenaBytes,
      ports,
      constants,
      length: words.length,
      bind,
    },
    begin(): void {
      const move = (place: Place, {address}: Place): unknown =>
        place.address !== address && bind(place, address);
      residency.beginUse();
      move(arena, residency.enlarge(runtime.arena, arenaBytes));
      for (const [place, info] of shared) move(place, residency.reside(backend.reclaim(info)));
    },
    runStages: (onCall) =>
      stages.forEach(({call}, index) => {
        const start = onCall ? performance.now() : 0;
        for (const move of moves[index]) {
          if (typeof move === 'function') move();
          else
            threads.callFunction(module, move.functionIndex, own.address + 4 * move.firstWord, move.launch);
        }
        onCall?.(call, performance.now() - start);
      }),
    dispose(): void {
      if (!runtime.programs.delete(bound)) return;
      module.dispose();
      constants.dispose();
      if (![...runtime.programs].some((other) => (other.arenaBytes as number) >= arenaBytes))
        residency.empty(runtime.arena);
    },
  };
  runtime.programs.add(bound);
  return bound;
}

/** Makes outputs, and has `fill` write them, given the address of each input and then of each output. */
export function fillOutputs(
  backend: WasmBackend,
  bound: Bound,
  inputs: TensorInfo[],
  specs: Spec[],
  fill: (addresses: number[]) => void,
): TensorInfo[] {
  const outputs = specs.map(({shape, dtype}) => backend.makeTensorInfo(shape, dtype));
  try {
    bound.begin();
    fill(
      [...inputs, ...outputs].map((info) => backend.runtime.residency.reside(backend.reclaim(info)).address),
    );
    return outputs;
  } catch (error) {
    outputs.forEach(release);
    throw error;
  }
}

export function* compileProgram(backend: WasmBackend, program: Program): Work<Executable> {
  const bound = yield* linkProgram(backend, program);
  const run: Executable['run'] = (inputs, onCall) =>
    fillOutputs(backend, bound, inputs, program.outputs, (addresses) => {
      bound.ports.forEach((port, at) => bound.bind(port, addresses[at]));
      backend.runtime.threads.survivingWorkers(() => bound.runStages(onCall));
    });
  return {
    ...bound,
    run,
    *runAsync(inputs): Work<TensorInfo[]> {
      const detached = detach?.(backend, bound.detachable, inputs, program.outputs);
      return (detached && (yield* detached)) ?? run(inputs);
    },
  };
}
