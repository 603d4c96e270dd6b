// Memory that holds machine code. It is writable while it is filled, executable afterwards, and never both.
import type Koffi from 'koffi';
import {OutOfMemory} from '../../core/errors.js';

const [READ, WRITE, EXECUTE] = [1, 2, 4];
const PRIVATE_ANONYMOUS = 0x22;

export interface Pages {
  /** The address of a copy of some functions, one after another. */
  map(functions: Uint8Array[], bytes: number): number;
  unmap(address: number, bytes: number): void;
  addressOf(view: Int32Array): number;
}

export function openPages(koffi: typeof Koffi): Pages {
  const libc = koffi.load(null);
  const mmap = libc.func('mmap', 'intptr_t', ['intptr_t', 'size_t', 'int', 'int', 'int', 'long']);
  const mprotect = libc.func('mprotect', 'int', ['intptr_t', 'size_t', 'int']);
  const munmap = libc.func('munmap', 'int', ['intptr_t', 'size_t']);
  const copy = libc.func('memcpy', 'intptr_t', ['intptr_t', 'void *', 'size_t']);
  const move = libc.func('memmove', 'intptr_t', ['void *', 'void *', 'size_t']);
  return {
    map(functions, bytes): number {
      const address: number = mmap(0, bytes, READ | WRITE, PRIVATE_ANONYMOUS, -1, 0);
      if (address === -1) throw new OutOfMemory(`the system has no room for ${bytes} bytes of machine code.`);
      functions.reduce((at, code) => copy(at, code, code.length) + code.length, address);
      if (mprotect(address, bytes, READ | EXECUTE) === 0) return address;
      munmap(address, bytes);
      throw new Error('the system refuses executable memory');
    },
    unmap: munmap,
    addressOf: (view) => move(view, view, 0),
  };
}
