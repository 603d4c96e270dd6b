import {operandsOf} from '../../../compiler/calls.js';
import {mapInputs} from '../../../core/contract.js';
import type {TypedArray} from '../../../core/dtypes.js';
import type {HostConfig, HostTensor} from '../../../core/kernel-forms.js';
import type {Call, Executable, Program, Value} from '../../../core/program.js';
import {sizeOf} from '../../../core/shapes.js';
import type {Tensor} from '../../../core/tensor.js';
import type {TensorInfo} from '../../../core/types.js';
import type {WasmBackend} from '../backend.js';
import type {Operand, Place} from '../launch.js';
import {writeWord} from '../runtime/arguments.js';
import {launchNow} from '../runtime/eager-launcher.js';
import {heap} from '../runtime/heap.js';
import {Module} from '../runtime/module.js';
import {allocate, beginUse, type Block, free, reside, valuesAt, viewOf} from '../runtime/residency.js';
import {callFunction, survivingWorkers} from '../runtime/threads.js';
import {Linker} from './link.js';
import {type FixedPlace, peek, record} from './record.js';

/** Programs run one at a time, so all share one arena, which is as large as the largest of them needs. */
const arenaUsers = new Set<Executable>();
let sharedArena: Block | undefined;

function releaseArena(): void {
  if (sharedArena) free(sharedArena);
  sharedArena = undefined;
}

function arenaOf(bytes: number): Block {
  if (sharedArena && sharedArena.bytes < bytes) releaseArena();
  return (sharedArena ??= allocate(bytes));
}

function upload({constant}: FixedPlace, address: number): void {
  const tensor = (constant as Value).constant as Tensor;
  viewOf(address, tensor.size, tensor.dtype).set(peek(tensor));
}

/** Fills a program's own memory. A constant that is only packed passes through a temporary block. */
function setUp(fixed: Set<FixedPlace>): void {
  for (const place of fixed) {
    const {constant, table, address} = place;
    if (constant) upload(place, address);
    if (table) heap().ints.set(new Int32Array(table.buffer, table.byteOffset, table.length), address / 4);
  }
  for (const {setup} of fixed) {
    if (!setup) continue;
    const temporary = fixed.has(setup.source) ? undefined : allocate(4 * setup.source.elements);
    try {
      if (temporary) upload(setup.source, (setup.source.address = temporary.address));
      survivingWorkers(() => setup.launches.forEach(launchNow));
    } finally {
      if (temporary) free(temporary);
    }
  }
}

function runOnHost(
  kernel: HostConfig,
  {inputs, attrs, outputs}: Call,
  operandOf: (value: Value) => Operand,
): void {
  const locate = (value: Value): Parameters<typeof viewOf> => {
    const {place, offset, shape, dtype} = operandOf(value);
    return [place.address + 4 * offset, sizeOf(shape), dtype];
  };
  const read = (value: Value): HostTensor => ({
    shape: value.shape,
    dtype: value.dtype,
    values: (value.dtype === 'bool' ? valuesAt : viewOf)(...locate(value)),
  });
  const results = kernel.onHost(mapInputs(inputs, read), attrs, outputs);
  outputs.forEach((value, index) => viewOf(...locate(value)).set(results[index].values as TypedArray));
}

/** A program as one module, with its sizes as constants and its weights packed. */
export function compileProgram(backend: WasmBackend, program: Program): Executable {
  const {stages, arena, arenaBytes, ports, operandOf} = record(program, backend.settings);
  const linker = new Linker();
  const linked = stages.map(({call, launches, host}) => {
    if (host) for (const value of operandsOf(call)) linker.keep(operandOf(value).place);
    return launches.map((launch) => linker.link(launch));
  });
  const {words} = linker;
  const module = new Module(linker.functions);
  beginUse();
  const own = allocate(linker.layOut(0));
  linker.layOut(own.address);
  try {
    setUp(linker.fixed);
  } catch (error) {
    free(own);
    throw error;
  }

  const write = (index: number): void => writeWord(words[index], own.address / 4 + index, heap());
  const uses = new Map<Place, number[]>([arena, ...ports].map((place) => [place, []]));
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
      if (host) runOnHost(host, call, operandOf);
      for (const {launch, functionIndex, firstWord} of linked[index])
        callFunction(module, functionIndex, own.address + 4 * firstWord, launch);
      onCall?.(call, performance.now() - start);
    });

  const executable: Executable = {
    arenaBytes,
    run(inputs, onCall): TensorInfo[] {
      const outputs = program.outputs.map(({shape, dtype}) => backend.makeTensorInfo(shape, dtype));
      try {
        beginUse();
        bind(arena, arenaOf(arenaBytes));
        [...inputs, ...outputs].forEach(({dataId}, index) =>
          bind(ports[index], reside(backend.buffer(dataId))),
        );
        survivingWorkers(() => runStages(onCall));
        return outputs;
      } catch (error) {
        for (const {dataId} of outputs) backend.disposeData(dataId);
        throw error;
      }
    },
    dispose(): void {
      if (!arenaUsers.delete(executable)) return;
      module.dispose();
      free(own);
      if (![...arenaUsers].some((other) => (other.arenaBytes as number) >= arenaBytes)) releaseArena();
    },
  };
  arenaUsers.add(executable);
  return executable;
}
