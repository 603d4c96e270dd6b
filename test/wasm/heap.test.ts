import fc from 'fast-check';
import {describe, expect, it} from 'vitest';
import {Heap} from '../../src/backends/wasm/runtime/heap.js';

describe('the wasm heap', () => {
  it('never hands out memory twice, and calls only zeros untouched', () => {
    const step = fc.tuple(fc.oneof(fc.nat(1500), fc.nat(300_000)), fc.option(fc.nat(), {freq: 2}));
    const property = fc.property(fc.array(step, {maxLength: 60}), (steps) => {
      const heap = new Heap();
      const live: {address: number; bytes: number}[] = [];
      for (const [bytes, victim] of steps) {
        const {untouched} = heap;
        const address = heap.allocate(bytes);
        const words = heap.ints.subarray(address / 4, (address + bytes) / 4);
        expect(words.length).toBe(Math.floor(bytes / 4));
        expect(
          live.filter((other) => other.address < address + bytes && address < other.address + other.bytes),
        ).toEqual([]);
        if (address >= untouched) expect(words.some(Boolean)).toBe(false);
        words.fill(-1);
        live.push({address, bytes});
        if (victim === null) continue;
        const [freed] = live.splice(victim % live.length, 1);
        heap.free(freed.address, freed.bytes);
      }
    });
    fc.assert(property, {seed: 1, numRuns: 30});
  });

  it('joins freed neighbours', () => {
    const heap = new Heap();
    const [first, second, third] = [4096, 8192, 4096, 4096].map((bytes) => heap.allocate(bytes));
    heap.free(first, 4096);
    heap.free(third, 4096);
    heap.free(second, 8192);
    expect(heap.allocate(16384)).toBe(first);
  });

  it('says when there is no room, and then still works', () => {
    const heap = new Heap();
    expect(heap.allocate(2 ** 32)).toBe(0);
    expect(heap.allocate(64)).toBeGreaterThan(0);
  });
});
