// The instructions that generators use. Floats are always vectors: a lone one rides in lane 0.
import {
  bytes,
  type Code,
  encodeFunction,
  encodeModule,
  I32,
  signed,
  unsigned,
  V128,
  type ValueType,
} from './wasm/encoder.js';

/** Code that leaves one value. Using it twice computes it twice, unless it went through `fn.let`. */
export interface Expr {
  type: ValueType;
  code: Code;
  /** A number that an int32 is known to be a multiple of. */
  multipleOf?: number;
  /** For a count of lanes: the bytes from the first lane to where each of the others goes. */
  laneBytes?: Expr[];
}

/** An int32: a number where it is known while generating, and code otherwise. */
export type Dim = number | Expr;

function codeOf(value?: Dim): Code {
  return typeof value === 'object' ? value.code : value === undefined ? '' : '\x41' + signed(value | 0);
}

type Instruction = (a?: Dim, b?: Dim, c?: Dim) => Expr;

function instruction(type: ValueType, opcode: Code): Instruction {
  return (a, b, c) => ({type, code: codeOf(a) + codeOf(b) + codeOf(c) + opcode});
}

function scalar(opcode: number): Instruction {
  return instruction(I32, bytes(opcode));
}

function simd(opcode: number, type: ValueType = V128, immediate: Code = ''): Instruction {
  return instruction(type, bytes(0xfd) + unsigned(opcode) + immediate);
}

/** Prefer the functions of `dims.ts`, which fold constants. */
export const i32 = {
  isZero: scalar(0x45),
  equal: scalar(0x46),
  less: scalar(0x48),
  lessUnsigned: scalar(0x49),
  add: scalar(0x6a),
  sub: scalar(0x6b),
  mul: scalar(0x6c),
  div: scalar(0x6d),
  rem: scalar(0x6f),
  and: scalar(0x71),
  or: scalar(0x72),
  /** `(whenTrue, whenFalse, condition)`; both are computed. */
  select: scalar(0x1b),
  trailingZeros: scalar(0x68),
};

export const v128 = {
  not: simd(77),
  and: simd(78),
  /** `a & ~b`. */
  andNot: simd(79),
  or: simd(80),
  xor: simd(81),
  /** `(whenTrue, whenFalse, mask)`. */
  select: simd(82),
  anyTrue: simd(83, I32),
  /** Four lanes, each one of 0 to 3 from `a` or 4 to 7 from `b`. */
  shuffle: (a: Expr, b: Expr, lanes: number[]): Expr =>
    simd(
      13,
      V128,
      lanes.map((lane) => bytes(4 * lane, 4 * lane + 1, 4 * lane + 2, 4 * lane + 3)).join(''),
    )(a, b),
};

export const i32x4 = {
  constant: (lanes: number[]): Expr =>
    simd(
      12,
      V128,
      lanes.map((lane) => bytes(lane & 255, (lane >> 8) & 255, (lane >> 16) & 255, lane >>> 24)).join(''),
    )(),
  splat: simd(17),
  lane: (vector: Expr, lane: number): Expr => simd(27, I32, bytes(lane))(vector),
  withLane: (vector: Expr, lane: number, value: Dim): Expr => simd(28, V128, bytes(lane))(vector, value),
  equal: simd(55),
  less: simd(57),
  lessUnsigned: simd(58),
  lessEqual: simd(61),
  abs: simd(160),
  neg: simd(161),
  /** The sign of each lane, as the low four bits. */
  signs: simd(164, I32),
  shiftLeft: simd(171),
  shiftRight: simd(172),
  add: simd(174),
  sub: simd(177),
  mul: simd(181),
  min: simd(182),
  max: simd(184),
  /** Drops the fraction, saturates, and gives 0 for NaN. */
  fromFloats: simd(248),
  fromDoubles: simd(252),
};

export const f32x4 = {
  equal: simd(65),
  notEqual: simd(66),
  less: simd(67),
  lessEqual: simd(69),
  ceil: simd(103),
  floor: simd(104),
  trunc: simd(105),
  round: simd(106),
  abs: simd(224),
  neg: simd(225),
  sqrt: simd(227),
  add: simd(228),
  sub: simd(229),
  mul: simd(230),
  div: simd(231),
  /** One instruction on x64. They give the first operand when either is NaN. */
  min: simd(234),
  max: simd(235),
  /** Many instructions on x64. They give NaN when either operand is. */
  strictMin: simd(232),
  strictMax: simd(233),
  fromInts: simd(250),
  fromDoubles: simd(94),
};

/** Two doubles. Conversions read and write the low two lanes of the narrower type. */
export const f64x2 = {
  trunc: simd(122),
  round: simd(148),
  add: simd(240),
  sub: simd(241),
  mul: simd(242),
  div: simd(243),
  fromFloats: simd(95),
  fromInts: simd(254),
};

const relaxedMultiplyAdd = simd(0x105);

/** What generated code may use. Code for another machine is generated with `fma` set for that machine. */
export const target: {fma?: boolean} = {};

/** A module that is valid only where the engine has relaxed SIMD's fused multiply-add. */
export function fmaProbe(): Uint8Array<ArrayBuffer> {
  const zero = i32x4.splat(0);
  return encodeModule([encodeFunction([], relaxedMultiplyAdd(zero, zero, zero).code + bytes(0x1a))], false);
}

/** Says whether this engine has relaxed SIMD's fused multiply-add. */
export function hasFma(): boolean {
  return (target.fma ??= WebAssembly.validate(fmaProbe()));
}

/** `a * b + c`, in one instruction where the engine has it. */
export function multiplyAdd(a: Expr, b: Expr, c: Expr): Expr {
  return hasFma() ? relaxedMultiplyAdd(a, b, c) : f32x4.add(f32x4.mul(a, b), c);
}

/** Accesses of memory: each takes an address, a constant offset in bytes, and then what else it needs. */
type Access = (address: Dim, offset: number, value?: Dim, lane?: number) => Expr;

function access(type: ValueType, ...opcode: number[]): Access {
  const aligned = bytes(...opcode, 2);
  return (address, offset, value, lane) => ({
    type,
    code:
      codeOf(address) + codeOf(value) + aligned + unsigned(offset) + (lane === undefined ? '' : bytes(lane)),
  });
}

export const memory = {
  loadInt: access(I32, 0x28),
  storeInt: access(I32, 0x36),
  load: access(V128, 0xfd, 0),
  loadSplat: access(V128, 0xfd, 9),
  loadOne: access(V128, 0xfd, 92),
  loadTwo: access(V128, 0xfd, 93),
  loadLane: access(V128, 0xfd, 86),
  store: access(V128, 0xfd, 11),
  storeLane: access(V128, 0xfd, 90),
  storeHalf: access(V128, 0xfd, 91),
  copy: (to: Dim, from: Dim, count: Dim): Code =>
    codeOf(to) + codeOf(from) + codeOf(count) + bytes(0xfc, 10, 0, 0),
};

export const control = {
  get: (local: number): Code => '\x20' + unsigned(local),
  set: (local: number, value: Dim): Code => codeOf(value) + '\x21' + unsigned(local),
  when: (condition: Dim, body: Code, otherwise?: Code): Code =>
    `${codeOf(condition)}\x04\x40${body}${otherwise ? `\x05${otherwise}` : ''}\x0b`,
  doWhile: (body: Code, condition: Dim): Code => `\x03\x40${body}${codeOf(condition)}\x0d\0\x0b`,
  leave: '\x0f',
};
