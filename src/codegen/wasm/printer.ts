// Prints the IR as WebAssembly, in one pass: its trees and blocks are wasm's own.
import type * as instructions from '../instructions.js';
import type {Control, Dim, Expr, Family, FunctionCode, Statement} from '../ir.js';
import {bytes, type Code, encodeFunction, I32, signed, unsigned, V128} from './encoder.js';

function simd(opcode: number): Code {
  return '\xfd' + unsigned(opcode);
}

/** Every instruction of `instructions.ts` has an opcode. */
type Opcodes = {
  [F in Family]: Record<string, Code> &
    Record<F extends keyof typeof instructions ? keyof (typeof instructions)[F] : never, Code>;
};

const OPCODES: Opcodes = {
  i32: {
    isZero: '\x45',
    equal: '\x46',
    less: '\x48',
    lessUnsigned: '\x49',
    add: '\x6a',
    sub: '\x6b',
    mul: '\x6c',
    div: '\x6d',
    rem: '\x6f',
    and: '\x71',
    or: '\x72',
    select: '\x1b',
    trailingZeros: '\x68',
  },
  floats: {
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
    min: simd(234),
    max: simd(235),
    mulAdd: simd(261),
    fromInts: simd(250),
    fromDoubles: simd(94),
  },
  ints: {
    equal: simd(55),
    less: simd(57),
    lessEqual: simd(61),
    abs: simd(160),
    neg: simd(161),
    add: simd(174),
    sub: simd(177),
    mul: simd(181),
    min: simd(182),
    max: simd(184),
    splat: simd(17),
    shiftLeft: simd(171),
    shiftRight: simd(172),
    fromFloats: simd(248),
    fromDoubles: simd(252),
    constant: simd(12),
  },
  doubles: {
    trunc: simd(122),
    add: simd(240),
    sub: simd(241),
    mul: simd(242),
    div: simd(243),
    fromFloats: simd(95),
    fromInts: simd(254),
  },
  masks: {any: simd(83), toBits: simd(164), splat: simd(17)},
  bits: {
    not: simd(77),
    and: simd(78),
    or: simd(80),
    xor: simd(81),
    select: simd(82),
    keep: simd(78),
    drop: simd(79),
    fill: simd(80),
    cast: '',
    shuffle: simd(13),
  },
  memory: {
    loadInt: '\x28',
    storeInt: '\x36',
    load: simd(0),
    loadSplat: simd(9),
    loadOne: simd(92),
    loadPair: simd(93),
    loadLane: simd(86),
    store: simd(11),
    storeLane: simd(90),
    storePair: simd(91),
    copy: '\xfc\n\0\0',
  },
  control: {leave: '\x0f'},
};

function word(value: number): Code {
  return bytes(value & 255, (value >> 8) & 255, (value >> 16) & 255, value >>> 24);
}

function print(expr: Dim, hasFma: boolean): Code {
  if (typeof expr === 'number') return '\x41' + signed(expr | 0);
  const {op} = expr;
  if (op === 'get') return '\x20' + unsigned(expr.immediate);
  const {family, a, b, c, lanes} = expr;
  let code = a === undefined ? '' : print(a, hasFma);
  if (op === 'set') return code + ('\x21' + unsigned(expr.immediate));
  if (b !== undefined) code += print(b, hasFma);
  if (op === 'mulAdd' && !hasFma)
    return code + OPCODES.floats.mul + print(c as Expr, hasFma) + OPCODES.floats.add;
  if (c !== undefined) code += print(c, hasFma);
  code += OPCODES[family][op];
  if (family === 'memory' && op !== 'copy')
    return code + ('\x02' + unsigned(expr.immediate) + (lanes ? bytes(lanes[0]) : ''));
  // A shuffle names bytes, four for each lane.
  if (lanes) for (const lane of lanes) code += word(op === 'shuffle' ? 0x04040404 * lane + 0x03020100 : lane);
  return code;
}

function printBlock(statements: Statement[], hasFma: boolean): Code {
  let code = '';
  for (let index = 0; index < statements.length; index++) {
    const statement = statements[index];
    const {op} = statement;
    code +=
      op === 'when' || op === 'doWhile'
        ? printControl(statement as Control, hasFma)
        : print(statement as Expr, hasFma);
  }
  return code;
}

function printControl({op, condition, body, otherwise}: Control, hasFma: boolean): Code {
  const test = print(condition, hasFma);
  const inner = printBlock(body, hasFma);
  if (op === 'doWhile') return `\x03\x40${inner}${test}\x0d\0\x0b`;
  return `${test}\x04\x40${inner}${otherwise.length > 0 ? '\x05' + printBlock(otherwise, hasFma) : ''}\x0b`;
}

/** The body of a wasm function, from code with four lanes. */
export function printFunction({locals, body}: FunctionCode, hasFma: boolean): Code {
  return encodeFunction(
    locals.map((type) => (type === 'i32' ? I32 : V128)),
    printBlock(body, hasFma),
  );
}
