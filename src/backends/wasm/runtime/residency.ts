// Wasm memory is a cache of tensors. Past a budget, those unused for longest move out to typed arrays, to which
// only tensors refer: so the garbage collector frees what a program has leaked.
import type {StoredBuffer} from '../../../core/buffer-backend.js';
import type {DataType, TypedArray} from '../../../core/dtypes.js';
import type {Place} from '../launch.js';
import {heap} from './heap.js';

const BUDGET = 2 ** 30;
/** What a resident buffer is charged for its JavaScript objects, which cannot be collected meanwhile. */
const OVERHEAD = 1024;

export interface Block extends Place {
  bytes: number;
}

/** A buffer's place in wasm memory. */
export interface Residence extends Block {
  buffer: WasmBuffer;
  /** Its index in `residents`. */
  index: number;
  lastUse: number;
  /** What was made from it, such as packed weights, by key. */
  derived?: Map<string, Block>;
}

export type WasmBuffer = StoredBuffer<Residence>;

const residents: Residence[] = [];
let residentBytes = 0;
let currentUse = 0;

/** Starts a kernel call or a program's run. Buffers that it uses stay where they are until the next one starts. */
export function beginUse(): void {
  currentUse++;
}

/** The elements at an address, as a view that lasts until the next allocation. */
export function viewOf(address: number, size: number, dtype: DataType): Float32Array | Int32Array {
  return heap()[dtype === 'float32' ? 'floats' : 'ints'].subarray(address / 4, address / 4 + size);
}

/** A copy of the elements at an address. */
export function valuesAt(address: number, size: number, dtype: DataType): TypedArray {
  const view = viewOf(address, size, dtype);
  return dtype === 'bool' ? new Uint8Array(view) : view.slice();
}

function evictDownTo(bytes: number): void {
  const idle = residents.filter(({lastUse}) => lastUse !== currentUse).sort((a, b) => a.lastUse - b.lastUse);
  for (const {buffer, address} of idle) {
    if (residentBytes <= bytes) return;
    buffer.values = valuesAt(address, buffer.size, buffer.dtype);
    vacate(buffer);
  }
}

/** A block that stays where it is until it is freed. Buffers move out if there is no room otherwise. */
export function allocate(bytes: number): Block {
  let address = heap().allocate(bytes);
  if (!address && bytes < 2 ** 32) {
    evictDownTo(0);
    address = heap().allocate(bytes);
  }
  if (!address)
    throw new RangeError(`${bytes} more bytes do not fit in wasm memory, which holds 4 GiB at most.`);
  return {address, bytes};
}

export function free({address, bytes}: Block): void {
  heap().free(address, bytes);
}

/** Puts a buffer in wasm memory, with its values if it has any yet, and keeps it there for the current use. */
export function reside(buffer: WasmBuffer): Residence {
  if (!buffer.storage) {
    const bytes = 4 * buffer.size;
    if (residentBytes + bytes > BUDGET) evictDownTo(0.75 * BUDGET - bytes);
    const {address} = allocate(bytes);
    if (buffer.values)
      heap()[buffer.dtype === 'float32' ? 'floats' : 'ints'].set(buffer.values as TypedArray, address / 4);
    buffer.values = undefined;
    buffer.storage = {address, bytes, buffer, index: residents.length, lastUse: 0, derived: undefined};
    residents.push(buffer.storage);
    residentBytes += bytes + OVERHEAD;
  }
  buffer.storage.lastUse = currentUse;
  return buffer.storage;
}

/** Ties a block to a residence, with which it is freed. */
export function attach(residence: Residence, key: string, block: Block): void {
  (residence.derived ??= new Map()).set(key, block);
  residentBytes += block.bytes;
}

/** Frees a buffer's place in wasm memory. */
export function vacate(buffer: WasmBuffer): void {
  const residence = buffer.storage as Residence;
  const last = residents.pop() as Residence;
  if (last !== residence) residents[(last.index = residence.index)] = last;
  residence.derived?.forEach((block) => {
    residentBytes -= block.bytes;
    free(block);
  });
  residentBytes -= residence.bytes + OVERHEAD;
  free(residence);
  buffer.storage = undefined;
}
