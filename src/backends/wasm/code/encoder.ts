// The binary format of a module. Every function is `(args, start, end, workspace) => void`, on one imported memory.

/** Bytes, nested so that joining two pieces copies nothing. */
export type Code = number | Code[];

export const I32 = 0x7f;
export const V128 = 0x7b;
export type ValueType = typeof I32 | typeof V128;

/** The most pages of 64 KiB that a memory can have. */
export const MAX_PAGES = 65536;

export function unsigned(value: number): Code {
  return value < 0x80 ? value : [(value & 0x7f) | 0x80, unsigned(value >>> 7)];
}

export function signed(value: number): Code {
  return value >= -0x40 && value < 0x40 ? value & 0x7f : [(value & 0x7f) | 0x80, signed(value >> 7)];
}

function append(bytes: number[], code: Code[]): number[] {
  for (let index = 0; index < code.length; index++) {
    const part = code[index];
    if (typeof part === 'number') bytes.push(part);
    else append(bytes, part);
  }
  return bytes;
}

function sized(...code: Code[]): Code {
  const bytes = append([], code);
  return [unsigned(bytes.length), bytes];
}

function list(items: Code[]): Code {
  return [unsigned(items.length), items];
}

function name(text: string): Code {
  return list([...text].map((character) => character.charCodeAt(0)));
}

/** A function's body, given the types of the locals that follow its parameters. */
export function encodeFunction(locals: ValueType[], code: Code): Uint8Array {
  return new Uint8Array(append([], [sized(list(locals.map((type) => [1, type])), code, 0x0b)]));
}

/** A module that imports `env.memory` and exports each function under its index. */
export function encodeModule(functions: Uint8Array[], sharedMemory: boolean): Uint8Array<ArrayBuffer> {
  const count = append([], [unsigned(functions.length)]);
  const codeLength = functions.reduce((sum, body) => sum + body.length, 0);
  const head = append(
    [0x00, 0x61, 0x73, 0x6d, 1, 0, 0, 0],
    [
      [1, sized(list([[0x60, list([I32, I32, I32, I32]), 0]]))],
      [
        2,
        sized(list([[name('env'), name('memory'), 2, sharedMemory ? [3, 1, unsigned(MAX_PAGES)] : [0, 1]]])),
      ],
      [3, sized(list(functions.map(() => 0)))],
      [7, sized(list(functions.map((_, index) => [name(`${index}`), 0, unsigned(index)])))],
      [10, unsigned(count.length + codeLength), count],
    ],
  );
  const bytes = new Uint8Array(head.length + codeLength);
  let end = 0;
  for (const part of [head, ...functions]) {
    bytes.set(part, end);
    end += part.length;
  }
  return bytes;
}
