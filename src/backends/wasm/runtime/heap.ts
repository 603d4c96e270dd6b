import {MAX_PAGES} from '../../../codegen/wasm/encoder.js';
import type {DataType, TypedArray} from '../../../core/dtypes.js';

const PAGE = 65536;
/** Blocks start on cache lines, so that threads that write neighbours share none. */
const ALIGNMENT = 64;
/** Blocks up to this size are kept by size when freed, and never joined. */
const SMALL = 1024;

/** Says whether threads can share memory here. A page must be cross-origin isolated for that. */
function canShareMemory(): boolean {
  return typeof SharedArrayBuffer === 'function' && globalThis.crossOriginIsolated !== false;
}

/** Shared memory reserves its maximum at once, which iOS refuses at 4 GiB. Below 1 GiB, room is worth more than threads. */
function createMemory(): WebAssembly.Memory {
  for (let maximum = MAX_PAGES; canShareMemory() && maximum >= MAX_PAGES / 4; maximum /= 2) {
    try {
      return new WebAssembly.Memory({initial: 16, maximum, shared: true});
    } catch {
      // The host may have room for half as much.
    }
  }
  return new WebAssembly.Memory({initial: 16});
}

/** The bytes that a block of that many takes. */
export function blockSize(bytes: number): number {
  return Math.max(1, Math.ceil(bytes / ALIGNMENT)) * ALIGNMENT;
}

/** The wasm memory and its allocator. The first block of memory is left for faults. */
export class Heap {
  readonly memory = createMemory();
  readonly shared = this.memory.buffer[Symbol.toStringTag] !== 'ArrayBuffer';
  /** Views of all of memory. Growth replaces them, so none is held across an allocation. */
  ints = new Int32Array(this.memory.buffer);
  floats = new Float32Array(this.memory.buffer);
  /** Memory from here on has never been handed out, and so is zero. */
  untouched = ALIGNMENT;
  private top = ALIGNMENT;
  /** The free blocks below `top`, in order of address. */
  private readonly gaps: {start: number; end: number}[] = [];
  private readonly smallBlocks: number[][] = [];

  /** The address of a new block, or 0 if there is no room. */
  allocate(bytes: number): number {
    const size = blockSize(bytes);
    const reused = size <= SMALL && this.smallBlocks[size / ALIGNMENT]?.pop();
    if (reused) return reused;
    const {gaps} = this;
    const index = gaps.findIndex(({start, end}) => end - start >= size);
    if (index >= 0) {
      const gap = gaps[index];
      if ((gap.start += size) === gap.end) gaps.splice(index, 1);
      return gap.start - size;
    }
    if (!this.reach(this.top + size)) return 0;
    this.top += size;
    this.untouched = Math.max(this.untouched, this.top);
    return this.top - size;
  }

  free(address: number, bytes: number): void {
    const size = blockSize(bytes);
    if (size <= SMALL) return void (this.smallBlocks[size / ALIGNMENT] ??= []).push(address);
    const {gaps} = this;
    let [index, above] = [0, gaps.length];
    while (index < above) {
      const middle = (index + above) >> 1;
      if (gaps[middle].start < address) index = middle + 1;
      else above = middle;
    }
    const gap = {start: address, end: address + size};
    if (gaps[index]?.start === gap.end) gap.end = gaps.splice(index, 1)[0].end;
    if (gaps[index - 1]?.end === gap.start) gap.start = gaps.splice(--index, 1)[0].start;
    if (gap.end === this.top) this.top = gap.start;
    else gaps.splice(index, 0, gap);
  }

  /** The elements at an address, as a view that lasts until the next allocation. */
  view(address: number, size: number, dtype: DataType): Float32Array | Int32Array {
    return (dtype === 'float32' ? this.floats : this.ints).subarray(address / 4, address / 4 + size);
  }

  /** A copy of the elements at an address. */
  copy(address: number, size: number, dtype: DataType): TypedArray {
    const view = this.view(address, size, dtype);
    return dtype === 'bool' ? new Uint8Array(view) : view.slice();
  }

  /** Grows memory to hold that many bytes. The last page stays out, so that the end of a block is an address. */
  private reach(bytes: number): boolean {
    const pages = this.ints.byteLength / PAGE;
    const needed = Math.ceil(bytes / PAGE);
    if (needed <= pages) return true;
    for (const wanted of [Math.min(Math.max(needed, 2 * pages), MAX_PAGES - 1), needed]) {
      if (needed >= MAX_PAGES) break;
      try {
        this.memory.grow(wanted - pages);
        this.ints = new Int32Array(this.memory.buffer);
        this.floats = new Float32Array(this.memory.buffer);
        return true;
      } catch {
        // The host may still have room for the smaller amount.
      }
    }
    return false;
  }
}
