import {operandsOf} from '../../../compiler/calls.js';
import {mapInputs} from '../../../core/contract.js';
import type {TypedArray} from '../../../core/dtypes.js';
import type {HostConfig, HostTensor} from '../../../core/kernel-forms.js';
import type {Call, Executable, Program, Value} from '../../../core/program.js';
import {sizeOf} from '../../../core/shapes.js';
import type {TensorInfo} from '../../../core/types.js';
import type {WasmBackend} from '../backend.js';
import type {Operand, Place} from '../launch.js';
import {writeWord} from '../runtime/arguments.js';
import type {Heap} from '../runtime/heap.js';
import {Module} from '../runtime/module.js';
import {Constants} from './constants.js';
import {Linker} from './link.js';
import {record} from './record.js';

/** About what an engine's machine code takes for each byte of a module, in both of its tiers. */
const CODE_GROWTH = 6;

function runOnHost(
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

/** A program as one module, with its sizes as constants and its weights packed. */
export function compileProgram(backend: WasmBackend, program: Program): Executable {
  const {stages, arena, arenaBytes, ports, operandOf} = record(program, backend.settings);
  const {runtime} = backend;
  const {heap, residency, threads} = runtime;
  const linker = new Linker();
  const linked = stages.map(({call, launches, host}) => {
    if (host) for (const value of operandsOf(call)) linker.keep(operandOf(value).place);
    return launches.map((launch) => linker.link(launch));
  });
  const {words} = linker;
  const module = new Module(residency, linker.functions);
  const constants = new Constants(backend, linker);
  const {own, shared} = constants;

  const write = (index: number): void => writeWord(words[index], own.address / 4 + index, heap);
  const bound = [...ports, ...shared.keys()];
  const uses = new Map<Place, number[]>([arena, ...bound].map((place) => [place, []]));
  words.forEach((word, index) => {
    write(index);
    if (typeof word === 'object' && 'place' in word) uses.get(word.place)?.push(index);
  });
  const bind = (place: Place, {address}: Place): void => {
    if (place.address === address) return;
    place.address = address;
    uses.get(place)?.forEach(write);
  };

  const runStages = (onCall?: (call: Call, milliseconds: number) => void): void =>
    stages.forEach(({call, host}, index) => {
      const start = onCall ? performance.now() : 0;
      if (host) runOnHost(heap, host, call, operandOf);
      for (const {launch, functionIndex, firstWord} of linked[index])
        threads.callFunction(module, functionIndex, own.address + 4 * firstWord, launch);
      onCall?.(call, performance.now() - start);
    });

  const executable: Executable = {
    arenaBytes,
    bytes: own.bytes + CODE_GROWTH * module.bytes.length,
    run(inputs, onCall): TensorInfo[] {
      const outputs = program.outputs.map(({shape, dtype}) => backend.makeTensorInfo(shape, dtype));
      try {
        residency.beginUse();
        bind(arena, residency.enlarge(runtime.arena, arenaBytes));
        [...inputs, ...outputs, ...shared.values()].forEach(({dataId}, index) =>
          bind(bound[index], residency.reside(backend.buffer(dataId))),
        );
        threads.survivingWorkers(() => runStages(onCall));
        return outputs;
      } catch (error) {
        for (const {dataId} of outputs) backend.disposeData(dataId);
        throw error;
      }
    },
    dispose(): void {
      if (!runtime.programs.delete(executable)) return;
      module.dispose();
      constants.dispose();
      if (![...runtime.programs].some((other) => (other.arenaBytes as number) >= arenaBytes))
        residency.empty(runtime.arena);
    },
  };
  runtime.programs.add(executable);
  return executable;
}
