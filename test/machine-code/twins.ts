// Runs each launch of machine code beside the same IR as wasm. The two must leave the same bits in all of memory.
import {blockSize} from '../../src/backends/wasm/runtime/heap.js';
import {loadModule} from '../../src/backends/wasm/runtime/module.js';
import {sharedRuntime} from '../../src/backends/wasm/runtime/runtime.js';
import type {Target} from '../../src/codegen/target.js';
import {wasmTarget} from '../../src/codegen/wasm/target.js';
import {checkTypes} from '../codegen/check-types.js';
import {narrowed} from '../codegen/wide-targets.js';

const {heap, residency} = sharedRuntime();
const BAND = 128;
const POISON = 0x7fc12345;

/** The size of each block that has bands, by its address. */
const blocks = new Map<number, number>();
export const twinning = {isOn: true, launches: 0};

/** From now on every block lies between two bands: tensors, scratch memory, workspaces, arenas and packed weights. */
export function guardBlocks() {
  const [allocate, free] = [heap.allocate.bind(heap), heap.free.bind(heap)];
  heap.allocate = (bytes) => {
    const start = allocate(bytes + 2 * BAND);
    if (!start) return 0;
    heap.ints.fill(POISON, start / 4, (start + BAND) / 4);
    heap.ints.fill(POISON, Math.ceil((start + BAND + bytes) / 4), (start + blockSize(bytes + 2 * BAND)) / 4);
    blocks.set(start + BAND, bytes);
    return start + BAND;
  };
  heap.free = (address, bytes) =>
    blocks.delete(address) ? free(address - BAND, bytes + 2 * BAND) : free(address, bytes);
}

/** The blocks that a launch's arguments and workspace point into, with their bands. */
function reachedBy(args: number, workspace: number): Int32Array[] {
  const [start, bytes] = [...blocks].find(([address, size]) => args >= address && args <= address + size)!;
  const words = [
    workspace,
    ...new Uint32Array(heap.memory.buffer, args, Math.min((start + bytes - args) / 4, 96)),
  ];
  return [...blocks]
    .filter(([address, size]) => words.some((word) => word >= address && word <= address + size))
    .map(([address, size]) =>
      heap.ints.subarray((address - BAND) / 4, Math.ceil((address + size + BAND) / 4)),
    );
}

const isNaNWord = (word: number) => (word & 0x7fffffff) > 0x7f800000;

function compare(actual: Int32Array, expected: Int32Array) {
  for (let at = 0; at < actual.length; at++) {
    const isBand = at < BAND / 4 || at >= actual.length - BAND / 4;
    if (isBand && actual[at] !== POISON)
      throw new Error(`A launch writes word ${at - BAND / 4} of a block of ${actual.length - BAND / 2}.`);
    if (actual[at] !== expected[at] && !(isNaNWord(actual[at]) && isNaNWord(expected[at])))
      throw new Error(
        `Word ${at - BAND / 4} of a block is ${actual[at].toString(16)}, but ${expected[at].toString(16)} in wasm.`,
      );
  }
}

/** The same IR as wasm that gives machine code's bits. */
export function printTwin(code, lanes: number) {
  checkTypes(code, lanes);
  return wasmTarget().print(narrowed(code, lanes, true));
}

const twins = new WeakMap<Uint8Array, Uint8Array>();

/** Has a target and its narrower forms check each call on this thread against its twin. */
export function addTwins(target: Target) {
  const {print, load} = target;
  target.print = (code) => {
    const bytes = print(code);
    twins.set(bytes, printTwin(code, target.lanes));
    return bytes;
  };
  target.load = (functions) => {
    const module = load!(functions);
    const twin = loadModule(
      residency,
      wasmTarget(),
      functions.map((bytes) => twins.get(bytes)!),
    );
    const {call} = module;
    module.call = (index, args, start, end, workspace) => {
      if (!twinning.isOn) return call(index, args, start, end, workspace);
      const views = reachedBy(args, workspace);
      const before = views.map((view) => view.slice());
      twin.call(index, args, start, end, workspace);
      const expected = views.map((view) => view.slice());
      const fault = heap.ints.slice(0, 8);
      views.forEach((view, at) => view.set(before[at]));
      heap.ints[0] = 0;
      call(index, args, start, end, workspace);
      views.forEach((view, at) => compare(view, expected[at]));
      if (fault.some((word, at) => word !== heap.ints[at])) throw new Error('The faults differ.');
      twinning.launches++;
    };
    return module;
  };
  if (target.narrower) addTwins(target.narrower);
}
