// Runs x64 functions on the wasm backend's heap, through koffi.
import {createRequire} from 'node:module';
import type Koffi from 'koffi';
import {joinCalls} from '../../backends/wasm/joins/joins.js';
import type {Settings} from '../../backends/wasm/launch.js';
import type {Runtime} from '../../backends/wasm/runtime/runtime.js';
import type {MachineCall} from '../../backends/wasm/runtime/worker.js';
import type {Module, Target} from '../../codegen/target.js';
import {printEntry, printQuery} from '../../codegen/x64/entry.js';
import {hasVnni, type Query, whyNot} from '../../codegen/x64/features.js';
import {type InstructionSet, x64Target} from '../../codegen/x64/target.js';
import {fail, messageOf} from '../../core/errors.js';
import {dependencyPath} from '../dependency.js';
import {openPages, type Pages} from './pages.js';

const PAGE = 4096;

/** For each instruction set what the backend needs to use it, or why it cannot. */
export type Machine = Record<InstructionSet, Omit<Settings, 'shortcuts'> | string>;

/** Gives the entry at an address as a function. This reaches a worker as text, so it refers to nothing outside itself. */
function connect([path, entry]: [string, bigint]): MachineCall {
  const koffi: typeof Koffi = process.getBuiltinModule('node:module').createRequire(path)(path);
  // A thread that has loaded no library crashes in its first call.
  koffi.load(null);
  return koffi.decode(entry, koffi.proto('void', ['intptr_t', 'int', 'int', 'int', 'int']));
}

function loadModule(pages: Pages, enter: MachineCall, functions: Uint8Array[]): Module {
  let size = 0;
  const starts = functions.map(({length}) => (size += length) - length);
  const bytes = Math.ceil(size / PAGE) * PAGE;
  const address = bytes && pages.map(functions, bytes);
  const addressOf = (index: number): number =>
    module.isDisposed ? fail('this machine code has been freed.') : address + starts[index];
  const module: Module = {
    bytes,
    isDisposed: false,
    call: (index, args, start, end, workspace) =>
      enter(addressOf(index), args | 0, start, end, workspace | 0),
    locate: (index) => [0, addressOf(index) % 2 ** 32, Math.floor(addressOf(index) / 2 ** 32)],
    dispose(): void {
      if (bytes && !module.isDisposed) pages.unmap(address, bytes);
      module.isDisposed = true;
    },
  };
  return module;
}

function queryOf(koffi: typeof Koffi, pages: Pages): Query {
  const [cpuid, xgetbv] = (['cpuid', 'xgetbv'] as const).map((instruction) =>
    koffi.decode(
      BigInt(pages.map([printQuery(instruction)], PAGE)),
      koffi.proto('void', ['void *', 'int', 'int']),
    ),
  );
  return (instruction, leaf, subleaf = 0) => {
    const results = new Int32Array(4);
    ({cpuid, xgetbv})[instruction](results, leaf, subleaf);
    return results;
  };
}

function start({heap, threads}: Runtime): Machine {
  if (process.platform !== 'linux' || process.arch !== 'x64' || process.versions.bun || process.versions.deno)
    throw new Error('machine code runs only in Node.js on x64 Linux');
  // Any other memory may move as it grows.
  if (!heap.shared) throw new Error('machine code needs shared wasm memory, which was refused');
  let path: string;
  let koffi: typeof Koffi;
  try {
    koffi = createRequire(import.meta.url)((path = dependencyPath('koffi')));
  } catch (error) {
    throw new Error(`the optional dependency koffi does not load (${messageOf(error).split('\n')[0]})`);
  }
  const pages = openPages(koffi);
  const query = queryOf(koffi, pages);
  const entry: [string, bigint] = [
    path,
    BigInt(pages.map([printEntry(BigInt(pages.addressOf(heap.ints)))], PAGE)),
  ];
  const enter = connect(entry);
  threads.connect({source: `${connect}`, argument: entry});
  // Node.js would stop the workers without waiting for those that are loading koffi.
  process.once('exit', () => (threads.count = 1));
  const load: Target['load'] = (functions) => loadModule(pages, enter, functions);
  const targetOf = (set: InstructionSet): Machine[typeof set] =>
    whyNot(set, query) ?? {target: x64Target(set, load, hasVnni(set, query)), join: joinCalls};
  return {avx2: targetOf('avx2'), avx512: targetOf('avx512')};
}

/** Finds out what machine code can run on a runtime's heap. */
export function startMachine(runtime: Runtime): Machine {
  try {
    return start(runtime);
  } catch (error) {
    return {avx2: messageOf(error), avx512: messageOf(error)};
  }
}
