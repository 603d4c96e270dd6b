// Turns instructions on physical registers into bytes.
import type {Form} from './forms.js';

export const [RAX, RCX, RDX, RBX, RSP, RBP, RSI, RDI, R8] = [0, 1, 2, 3, 4, 5, 6, 7, 8];
/** Holds the heap's address throughout. */
export const HEAP = 15;
/** In place of an index: none. In place of a base: the function's constants. */
export const NONE = -1;

/** The codes of `jcc` and `cmovcc`. The lowest bit negates one. */
export const [BELOW, EQUAL, NOT_EQUAL, LESS, ALWAYS] = [2, 4, 5, 12, 16];

export interface Memory {
  base: number;
  index: number;
  displacement: number;
}

/** Added to the number of a mask register, this zeroes the other lanes. Without it they keep their values. */
export const ZEROING = 0x80;

const NO_OPERATIONS = [[], [0x90], [0x66, 0x90], [0x0f, 0x1f, 0], [0x0f, 0x1f, 0x40, 0]];

/** Functions start, and their constants lie, on multiples of this. */
export const ALIGNMENT = 64;

export class Encoder {
  readonly bytes: number[] = [];
  private readonly constants: number[] = [];
  /** Where each displacement of a constant stands, and what it is short of the constants' distance. */
  private readonly references: number[] = [];

  constructor(private readonly hasEvex: boolean) {}

  /**
   * @param width The bytes of a vector: 16, 32 or 64.
   * @param mask One of AVX-512's mask registers, or 0.
   */
  emit(form: Form, reg = 0, rm: number | Memory = 0, vvvv = 0, immediate = 0, width = 16, mask = 0): void {
    const {bytes} = this;
    const isRegister = typeof rm === 'number';
    const isEvex = this.hasEvex && form.isVector && !form.isVexOnly;
    const b = Math.max(isRegister ? rm : rm.base, 0);
    const x = isRegister ? rm >> 1 : Math.max(rm.index, 0);
    const extensions = ((reg & 8) >> 1) | ((x & 8) >> 2) | ((b & 8) >> 3);
    const middle = (form.w << 7) | ((~vvvv & 15) << 3) | form.prefix;
    if (isEvex) {
      const first = ((~extensions & 7) << 5) | (~reg & 16) | form.map;
      bytes.push(0x62, first, middle | 4, mask | (width & 0x60) | ((~vvvv & 16) >> 1));
    } else if (form.isVector)
      bytes.push(0xc4, ((~extensions & 7) << 5) | form.map, middle | ((width >> 3) & 4));
    else {
      if (form.prefix) bytes.push(0xf3);
      if (form.w || extensions) bytes.push(0x40 | (form.w << 3) | extensions);
      if (form.map) bytes.push(0x0f);
    }
    bytes.push(form.opcode);
    if (!form.operands && !form.digit) return;

    const field = ((reg & 7) | form.digit) << 3;
    const {memoryBytes} = form;
    if (isRegister) bytes.push(0xc0 | field | (rm & 7));
    else if (rm.base === NONE) {
      bytes.push(field | 5);
      this.references.push(bytes.length, rm.displacement - 4 - form.immediateBytes);
      this.int32(0);
    } else this.address(field, rm, !isEvex ? 1 : memoryBytes > 1 ? memoryBytes : width * (memoryBytes || 1));
    if (form.immediateBytes === 4) this.int32(immediate);
    else if (form.immediateBytes) bytes.push(immediate & 255);
  }

  private address(field: number, {base, index, displacement}: Memory, unit: number): void {
    const short = displacement / unit;
    const isShort = short === (short << 24) >> 24;
    this.bytes.push((isShort ? 0x44 : 0x84) | field, ((index === NONE ? RSP : index & 7) << 3) | (base & 7));
    if (isShort) this.bytes.push(short & 255);
    else this.int32(displacement);
  }

  private int32(value: number): void {
    this.bytes.push(value & 255, (value >> 8) & 255, (value >> 16) & 255, value >>> 24);
  }

  /** Replaces the int32 that ends at `end`. */
  patch(end: number, value: number): void {
    for (let byte = 0; byte < 4; byte++) this.bytes[end - 4 + byte] = (value >> (8 * byte)) & 255;
  }

  /** Jumps to an earlier place or, if none is given, to where `land` is called with the result. */
  jump(condition: number, target = 0): number {
    const {bytes} = this;
    if (condition === ALWAYS) bytes.push(0xe9);
    else bytes.push(0x0f, 0x80 | condition);
    this.int32(target - bytes.length - 4);
    return bytes.length;
  }

  land(jump: number): void {
    this.patch(jump, this.bytes.length - jump);
  }

  /** Pads the code to a multiple of 16 bytes, where a loop is fetched fastest. */
  align(): void {
    while (this.bytes.length % 16) this.bytes.push(...NO_OPERATIONS[Math.min(4, -this.bytes.length & 15)]);
  }

  /** Puts int32s after the code, aligned to their size. */
  constant(words: number[]): Memory {
    const {constants} = this;
    while (constants.length % words.length) constants.push(0);
    return {base: NONE, index: NONE, displacement: 4 * (constants.push(...words) - words.length)};
  }

  /** The code and its constants, as a multiple of `ALIGNMENT` bytes. */
  finish(): Uint8Array {
    const {bytes, constants, references} = this;
    const start = Math.ceil(bytes.length / ALIGNMENT) * ALIGNMENT;
    for (let at = 0; at < references.length; at += 2)
      this.patch(references[at] + 4, start - references[at] + references[at + 1]);
    const code = new Uint8Array(start + Math.ceil((4 * constants.length) / ALIGNMENT) * ALIGNMENT);
    code.set(bytes);
    new Int32Array(code.buffer).set(constants, start / 4);
    return code;
  }
}
