// The binary format of a module. Every function is `(args, start, end, workspace) => void`, on one imported memory.

/** Bytes, one to a character. Engines join strings natively and without copying, which matters while all code is cold. */
export type Code = string;

export const bytes: (...values: number[]) => Code = String.fromCharCode;

export const I32 = 0x7f;
export const V128 = 0x7b;
export type ValueType = typeof I32 | typeof V128;

/** The most pages of 64 KiB that a memory can have. */
export const MAX_PAGES = 65536;

export function unsigned(value: number): Code {
  return value < 0x80 ? bytes(value) : bytes((value & 0x7f) | 0x80) + unsigned(value >>> 7);
}

export function signed(value: number): Code {
  return value >= -0x40 && value < 0x40
    ? bytes(value & 0x7f)
    : bytes((value & 0x7f) | 0x80) + signed(value >> 7);
}

function sized(code: Code): Code {
  return unsigned(code.length) + code;
}

function list(items: Code[]): Code {
  return unsigned(items.length) + items.join('');
}

/** A function's body, given the types of the locals that follow its parameters. */
export function encodeFunction(locals: ValueType[], code: Code): Code {
  return sized(list(locals.map((type) => bytes(1, type))) + code + bytes(0x0b));
}

/** A module that imports `env.memory` and exports each function under its index. */
export function encodeModule(functions: Code[], sharedMemory: boolean): Uint8Array<ArrayBuffer> {
  const section = (id: number, items: Code[]): Code => bytes(id) + sized(list(items));
  const limits = sharedMemory ? bytes(3, 1) + unsigned(MAX_PAGES) : bytes(0, 1);
  const code =
    `\0asm${bytes(1, 0, 0, 0)}` +
    section(1, [bytes(0x60, 4, I32, I32, I32, I32, 0)]) +
    section(2, [sized('env') + sized('memory') + bytes(2) + limits]) +
    section(
      3,
      functions.map(() => bytes(0)),
    ) +
    section(
      7,
      functions.map((_, index) => sized(`${index}`) + bytes(0) + unsigned(index)),
    ) +
    section(10, functions);
  const module = new Uint8Array(code.length);
  for (let index = 0; index < code.length; index++) module[index] = code.charCodeAt(index);
  return module;
}
