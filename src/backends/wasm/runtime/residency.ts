// Wasm memory is a cache of tensors. Past a budget, those unused for longest move out to typed arrays, to which
// only tensors refer: so the garbage collector frees what a program has leaked.
import type {Layout, Packed} from '../../../compiler/weight-store.js';
import type {StoredBuffer} from '../../../core/buffer-backend.js';
import type {TypedArray} from '../../../core/dtypes.js';
import {OutOfMemory} from '../../../core/errors.js';
import {state} from '../../../core/state.js';
import type {Place} from '../launch.js';
import {Heap} from './heap.js';

const BUDGET = 2 ** 30;
/** What a resident buffer is charged for its JavaScript objects, which cannot be collected meanwhile. */
const OVERHEAD = 1024;

export interface Block extends Place {
  bytes: number;
}

/** A buffer's place in wasm memory. Its address is 0 while it holds only layouts: see `unload`. */
export interface Residence extends Block {
  buffer: WasmBuffer;
  /** Its index in `residents`. */
  index: number;
  lastUse: number;
  /** The layouts of it that eager calls have used, by key. */
  packed?: Map<string, Packed<Block & Layout>>;
}

export type WasmBuffer = StoredBuffer<Residence>;

/** How many runs read a block, and its bytes if it has been freed meanwhile. */
interface Pin {
  count: number;
  freed?: number;
}

/** Decides what lies in the heap. */
export class Residency {
  readonly heap = new Heap();
  private readonly residents: Residence[] = [];
  private readonly pins = new Map<number, Pin>();
  private bytes = 0;
  private currentUse = 0;

  /** Starts a kernel call or a program's run. Buffers that it uses stay where they are until the next one starts. */
  beginUse(): void {
    this.currentUse++;
  }

  /** A block that stays where it is until it is freed. If there is no room, buffers move out and then programs go. */
  allocate(bytes: number): Block {
    const {heap} = this;
    let address = heap.allocate(bytes);
    if (!address && bytes < 2 ** 32) {
      this.evictDownTo(0);
      while (!(address = heap.allocate(bytes)) && state.programs?.dropOldest());
    }
    if (!address)
      throw new OutOfMemory(`${bytes} more bytes do not fit in wasm memory, which holds 4 GiB at most.`);
    return {address, bytes};
  }

  free({address, bytes}: Block): void {
    const pin = this.pins.size > 0 && this.pins.get(address);
    if (pin) pin.freed = bytes;
    else this.heap.free(address, bytes);
  }

  /** The address of a buffer's values, which stay there until `unpin`, whatever becomes of the buffer. */
  pin(buffer: WasmBuffer): number {
    const {address} = this.reside(buffer);
    const pin = this.pins.get(address) ?? {count: 0};
    this.pins.set(address, {...pin, count: pin.count + 1});
    return address;
  }

  unpin(address: number): void {
    const pin = this.pins.get(address) as Pin;
    if (--pin.count === 0 && this.pins.delete(address) && pin.freed != null)
      this.heap.free(address, pin.freed);
  }

  /** Frees what a block holds, and leaves it for `enlarge` to fill again. */
  empty(block: Block): void {
    if (block.address) this.free(block);
    block.address = block.bytes = 0;
  }

  /** Makes a block at least that large. It may lose its contents. */
  enlarge(block: Block, bytes: number): Block {
    if (block.bytes < bytes) {
      this.empty(block);
      Object.assign(block, this.allocate(bytes));
    }
    return block;
  }

  /** A block for the weight store, with what `fill` writes at its address. */
  layOut(bytes: number, fill: (address: number) => void): Block & Layout {
    const block = this.allocate(bytes);
    try {
      fill(block.address);
    } catch (error) {
      this.free(block);
      throw error;
    }
    return {...block, free: () => this.free(block)};
  }

  /** Puts a buffer in wasm memory, with its values if it has any yet, and keeps it there for the current use. */
  reside(buffer: WasmBuffer): Residence {
    const residence = this.admit(buffer);
    if (!residence.address) {
      const {heap} = this;
      const bytes = 4 * buffer.size;
      if (this.bytes + bytes > BUDGET) this.evictDownTo(0.75 * BUDGET - bytes);
      residence.address = this.allocate(bytes).address;
      this.bytes += residence.bytes = bytes;
      if (buffer.values)
        (buffer.dtype === 'float32' ? heap.floats : heap.ints).set(
          buffer.values as TypedArray,
          residence.address / 4,
        );
      else buffer.encoded?.decode(heap.view(residence.address, buffer.size, buffer.dtype), 0);
      buffer.values = undefined;
    }
    return residence;
  }

  /** A buffer's residence, which may have no memory yet. */
  admit(buffer: WasmBuffer): Residence {
    if (!buffer.storage) {
      const {residents} = this;
      buffer.storage = {address: 0, bytes: 0, buffer, index: residents.length, lastUse: 0, packed: undefined};
      residents.push(buffer.storage);
      this.bytes += OVERHEAD;
    }
    buffer.storage.lastUse = this.currentUse;
    return buffer.storage;
  }

  /** Frees the copy of a weight that has been packed, if its file still has the values. */
  unload(residence: Residence): void {
    if (!residence.buffer.encoded) return;
    this.bytes -= residence.bytes;
    this.empty(residence);
  }

  /** Holds a layout for as long as its source stays in wasm memory. */
  attach(residence: Residence, key: string, packed: Packed<Block & Layout>): void {
    (residence.packed ??= new Map()).set(key, packed);
    this.bytes += packed.layout.bytes;
  }

  /** Releases the layouts that eager calls have made of a buffer. */
  detach(residence: Residence): void {
    residence.packed?.forEach((packed) => {
      this.bytes -= packed.layout.bytes;
      packed.release();
    });
    residence.packed = undefined;
  }

  /** Frees a buffer's place in wasm memory. */
  vacate(buffer: WasmBuffer): void {
    const residence = buffer.storage as Residence;
    const last = this.residents.pop() as Residence;
    if (last !== residence) this.residents[(last.index = residence.index)] = last;
    this.detach(residence);
    this.bytes -= residence.bytes + OVERHEAD;
    this.empty(residence);
    buffer.storage = undefined;
  }

  private evictDownTo(bytes: number): void {
    const idle = this.residents.filter(({lastUse}) => lastUse !== this.currentUse);
    for (const {buffer, address} of idle.sort((a, b) => a.lastUse - b.lastUse)) {
      if (this.bytes <= bytes) return;
      if (address && !buffer.encoded) buffer.values = this.heap.copy(address, buffer.size, buffer.dtype);
      this.vacate(buffer);
    }
  }
}
