// The binary format of a module. Every function is `(args, start, end, workspace) => void`, on one imported memory.

/** A function's bytes. */
export type Code = Uint8Array;

export const I32 = 0x7f;
export const V128 = 0x7b;

/** The most pages of 64 KiB that a memory can have. */
export const MAX_PAGES = 65536;

/** Adds a number to `bytes`, as LEB128. */
export function unsigned(value: number, bytes: number[] = []): number[] {
  for (; value >= 0x80; value >>>= 7) bytes.push((value & 0x7f) | 0x80);
  bytes.push(value);
  return bytes;
}

export function signed(value: number, bytes: number[]): void {
  for (; value < -0x40 || value >= 0x40; value >>= 7) bytes.push((value & 0x7f) | 0x80);
  bytes.push(value & 0x7f);
}

export function sized(bytes: number[]): number[] {
  return unsigned(bytes.length).concat(bytes);
}

function name(text: string): number[] {
  return sized(text.split('').map((letter) => letter.charCodeAt(0)));
}

function section(id: number, items: number[][]): number[] {
  return [id].concat(sized(unsigned(items.length).concat(...items)));
}

/** A module that imports `env.memory` and exports each function under its index. */
export function encodeModule(functions: Code[], sharedMemory: boolean): Uint8Array<ArrayBuffer> {
  const count = unsigned(functions.length);
  const size = functions.reduce((sum, {length}) => sum + length, 0);
  const head = [0, 0x61, 0x73, 0x6d, 1, 0, 0, 0].concat(
    section(1, [[0x60, 4, I32, I32, I32, I32, 0]]),
    section(2, [name('env').concat(name('memory'), 2, sharedMemory ? unsigned(MAX_PAGES, [3, 1]) : [0, 1])]),
    section(
      3,
      functions.map(() => [0]),
    ),
    section(
      7,
      functions.map((_, index) => name(`${index}`).concat(0, unsigned(index))),
    ),
    unsigned(count.length + size, [10]),
    count,
  );
  const module = new Uint8Array(head.length + size);
  let end = 0;
  for (const part of [head, ...functions]) {
    module.set(part, end);
    end += part.length;
  }
  return module;
}
