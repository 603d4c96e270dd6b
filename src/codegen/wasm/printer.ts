// Prints the IR as WebAssembly, in one pass: its trees and blocks are wasm's own.
import type {Control, Dim, Expr, FunctionCode, Statement} from '../ir.js';
import {type Code, I32, signed, sized, unsigned, V128} from './encoder.js';

const SCALAR_OPCODES: Record<string, number> = {
  isZero: 0x45,
  equal: 0x46,
  less: 0x48,
  lessUnsigned: 0x49,
  add: 0x6a,
  sub: 0x6b,
  mul: 0x6c,
  div: 0x6d,
  rem: 0x6f,
  and: 0x71,
  or: 0x72,
  select: 0x1b,
  trailingZeros: 0x68,
  loadInt: 0x28,
  storeInt: 0x36,
  leave: 0x0f,
};

const SIMD_OPCODES: Record<string, Record<string, number>> = {
  floats: {
    equal: 65,
    notEqual: 66,
    less: 67,
    lessEqual: 69,
    ceil: 103,
    floor: 104,
    trunc: 105,
    round: 106,
    abs: 224,
    neg: 225,
    sqrt: 227,
    add: 228,
    sub: 229,
    mul: 230,
    div: 231,
    min: 234,
    max: 235,
    mulAdd: 261,
    fromInts: 250,
    fromDoubles: 94,
  },
  ints: {
    equal: 55,
    less: 57,
    lessEqual: 61,
    abs: 160,
    neg: 161,
    add: 174,
    sub: 177,
    mul: 181,
    dotPairs: 186,
    min: 182,
    max: 184,
    splat: 17,
    shiftLeft: 171,
    shiftRight: 172,
    fromFloats: 248,
    fromDoubles: 252,
    constant: 12,
  },
  doubles: {
    trunc: 122,
    add: 240,
    sub: 241,
    mul: 242,
    div: 243,
    fromFloats: 95,
    fromInts: 254,
  },
  masks: {any: 83, toBits: 164, splat: 17},
  bits: {
    not: 77,
    and: 78,
    or: 80,
    xor: 81,
    select: 82,
    keep: 78,
    drop: 79,
    fill: 80,
    shuffle: 13,
  },
  memory: {
    load: 0,
    loadSplat: 9,
    loadOne: 92,
    loadPair: 93,
    loadLane: 86,
    store: 11,
    storeLane: 90,
    storePair: 91,
  },
};

function printSimd(opcode: number, code: number[]): void {
  code.push(0xfd);
  unsigned(opcode, code);
}

function print(expr: Dim, code: number[], hasFma: boolean): void {
  if (typeof expr === 'number') {
    code.push(0x41);
    return signed(expr | 0, code);
  }
  const {op} = expr;
  // Half of all nodes read or write a local, so these come first.
  if (op === 'get' || op === 'set') {
    if (op === 'set') print(expr.a as Dim, code, hasFma);
    code.push(op === 'get' ? 0x20 : 0x21);
    return void unsigned(expr.immediate, code);
  }
  const {family, a, b, c, lanes} = expr;
  const isSplit = op === 'mulAdd' && !hasFma;
  if (a !== undefined) print(a, code, hasFma);
  if (b !== undefined) print(b, code, hasFma);
  if (isSplit) printSimd(SIMD_OPCODES.floats.mul, code);
  if (c !== undefined) print(c, code, hasFma);
  if (op === 'cast') return;
  if (op === 'copy') return void code.push(0xfc, 10, 0, 0);
  const opcode = SIMD_OPCODES[family]?.[isSplit ? 'add' : op];
  if (opcode === undefined) code.push(SCALAR_OPCODES[op]);
  else printSimd(opcode, code);
  if (family === 'memory') {
    code.push(2);
    unsigned(expr.immediate, code);
    if (lanes) code.push(lanes[0]);
  } else if (lanes) {
    // A shuffle names each of a lane's four bytes.
    const words = op === 'shuffle' ? lanes.map((lane) => 0x04040404 * lane + 0x03020100) : lanes;
    for (const word of words) code.push(word & 255, (word >> 8) & 255, (word >> 16) & 255, word >>> 24);
  }
}

function printBlock(statements: Statement[], code: number[], hasFma: boolean): void {
  for (let index = 0; index < statements.length; index++) {
    const statement = statements[index];
    if (statement.op === 'when' || statement.op === 'doWhile')
      printControl(statement as Control, code, hasFma);
    else print(statement as Expr, code, hasFma);
  }
}

function printControl({op, condition, body, otherwise}: Control, code: number[], hasFma: boolean): void {
  if (op === 'when') {
    print(condition, code, hasFma);
    code.push(0x04, 0x40);
    printBlock(body, code, hasFma);
    if (otherwise.length > 0) code.push(0x05);
    printBlock(otherwise, code, hasFma);
  } else {
    code.push(0x03, 0x40);
    printBlock(body, code, hasFma);
    print(condition, code, hasFma);
    code.push(0x0d, 0);
  }
  code.push(0x0b);
}

/** A wasm function, from code with four lanes. */
export function printFunction({locals, body}: FunctionCode, hasFma: boolean): Code {
  const code = unsigned(locals.length);
  locals.forEach((type) => code.push(1, type === 'i32' ? I32 : V128));
  printBlock(body, code, hasFma);
  code.push(0x0b);
  return new Uint8Array(sized(code));
}
