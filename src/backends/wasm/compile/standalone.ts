// A program laid out for a memory of its own, so that it runs with nothing of Tenon's beside it.
import {encodeModule} from '../../../codegen/wasm/encoder.js';
import {wasmTarget} from '../../../codegen/wasm/target.js';
import {backend} from '../../../core/backend-registry.js';
import type {Call, Program, Value} from '../../../core/program.js';
import {sizeOf} from '../../../core/shapes.js';
import {finish} from '../../../core/work.js';
import type {WasmBackend} from '../backend.js';
import type {Place, Settings} from '../launch.js';
import {writeWord} from '../runtime/arguments.js';
import {blockSize} from '../runtime/heap.js';
import {tasksPerChunk} from '../runtime/threads.js';
import {type Linked, Linker} from './link.js';
import {record} from './record.js';

/** Call the export named `functionIndex` with `(args, start, end, workspace)`, for each range of `perChunk` of the tasks. */
export type StandaloneStep = [functionIndex: number, args: number, tasks: number, perChunk: number];

export interface Standalone {
  /** It imports `env.memory`, which is not shared and has `bytes` or more. */
  wasm: Uint8Array<ArrayBuffer>;
  bytes: number;
  /** Arguments and tables, to be in memory at the start. */
  data: {address: number; values: Int32Array | Float32Array}[];
  /** To be written, four bytes to an element, before `setup` runs. */
  constants: {address: number; value: Value}[];
  /** Runs once, and packs weights. */
  setup: StandaloneStep[];
  /** One run. If the int32 at address 0 is not zero afterwards, an index was out of range. */
  steps: StandaloneStep[];
  workspace: number;
  inputs: number[];
  outputs: number[];
  /** The calls that need JavaScript. The program is whole only if there are none. */
  hostCalls: Call[];
}

function layOut(program: Program, settings: Settings): Standalone {
  const {stages, arena, arenaBytes, ports} = finish(record(program, settings, false));
  const linker = new Linker();
  const steps = stages.flatMap(({launches}) => launches.map((launch) => linker.link(launch)));
  const needed = new Set(linker.fixed);
  const setup = [...needed].flatMap(
    (place) => place.setup?.launches.map((launch) => linker.link(launch, false)) ?? [],
  );
  const fixed = [...linker.fixed];
  const packedOnly = fixed.filter((place) => !needed.has(place));
  for (const place of packedOnly) linker.fixed.delete(place);

  const start = blockSize(1);
  let end = linker.layOut(start);
  const append = (place: Place, elements: number): number => {
    place.address = end;
    end += blockSize(4 * elements);
    return place.address;
  };
  const addresses = [...program.inputs, ...program.outputs].map(({shape}, index) =>
    append(ports[index], sizeOf(shape)),
  );
  const workspace = append(
    {address: 0},
    Math.max(0, ...[...setup, ...steps].map(({launch}) => launch.workspace ?? 0)),
  );
  // Weights that are only packed are done with before the first run, so they lie where the arena will.
  arena.address = end;
  for (const place of packedOnly) append(place, place.elements);

  const ints = new Int32Array(linker.words.length);
  linker.words.forEach((word, index) =>
    writeWord(word, index, {ints, floats: new Float32Array(ints.buffer)}),
  );
  const stepOf = ({launch, functionIndex, firstWord}: Linked): StandaloneStep => [
    functionIndex,
    start + 4 * firstWord,
    launch.tasks ?? 1,
    tasksPerChunk(launch),
  ];
  return {
    wasm: encodeModule(linker.functions, false),
    bytes: Math.max(end, arena.address + arenaBytes),
    data: [
      {address: start, values: ints},
      ...fixed.flatMap(({address, table}) => (table ? [{address, values: table}] : [])),
    ],
    constants: fixed.flatMap(({address, constant}) => (constant ? [{address, value: constant}] : [])),
    setup: setup.map(stepOf),
    steps: steps.map(stepOf),
    workspace,
    inputs: addresses.slice(0, program.inputs.length),
    outputs: addresses.slice(program.inputs.length),
    hostCalls: stages.filter(({host}) => host).map(({call}) => call),
  };
}

/** Compiles a program for another engine, with fused multiply-adds or without. The wasm backend must be the active one. */
export function compileStandalone(program: Program, fma: boolean): Standalone {
  const {shortcuts} = (backend() as WasmBackend).settings;
  return layOut(program, {target: wasmTarget(fma), shortcuts});
}
