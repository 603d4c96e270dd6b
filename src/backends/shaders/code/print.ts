// What GLSL and WGSL write alike.
import {add, type Expression, fromBits, type Kind, type Primitive} from '../../../formulas/expression.js';
import {bitsOf} from '../operand.js';
import {type Access, HEADER, lanesOf, type Statement, uniform, widened} from './nodes.js';

/** The text of operations. Any that is missing is a call of a function of its own name. */
export type Operations = Partial<
  Record<
    Primitive | Access,
    (args: string[], node: {type: string; kind: Kind; lanes: number; value: number}) => string
  >
>;

export interface Language {
  typeOf(kind: Kind, lanes: number): string;
  declaration(name: string, type: string, isVariable: boolean): string;
  operations: Operations;
}

export function infix(operator: string): (args: string[]) => string {
  return ([a, b]) => `(${a} ${operator} ${b})`;
}

const COMMON: Operations = {
  add: infix('+'),
  sub: infix('-'),
  mul: infix('*'),
  div: infix('/'),
  xor: infix('^'),
  neg: ([a]) => `(-${a})`,
  mulAdd: ([a, b, c]) => `(${a} * ${b} + ${c})`,
  select: ([mask, whenTrue, whenFalse]) => `select(${whenFalse}, ${whenTrue}, ${mask})`,
  toFloat: (args, {type}) => `${type}(${args})`,
  toInt: (args, {type}) => `${type}(${args})`,
  vector: (args, {type}) => `${type}(${args})`,
  lane: ([vector, index]) => `${vector}[${index}]`,
  id: () => 'id',
  variable: (_, {value}) => `v${value}`,
  uniform: (_, {value}) => `uniforms[${value >> 2}][${value & 3}]`,
  load: ([index], {value, lanes}) => `t${value}${lanes > 1 ? 'Vector' : 'Element'}(${index})`,
};

export function printStatements(body: Statement[], {typeOf, declaration, operations}: Language): string {
  const literal = (value: number, kind: Kind): string => {
    // Compilers misread literals near the ends of the range, and fold constant bits back into such literals.
    if (kind === 'float' && !Object.is(value, 0) && !(Math.abs(Math.log2(Math.abs(value))) < 100))
      return print(fromBits(add(uniform(HEADER.zero), bitsOf(value))));
    const text = kind === 'int' ? `${value | 0}` : Math.fround(value).toExponential(8);
    return text.startsWith('-') ? `(${text})` : text;
  };
  const print = (node: Expression): string => {
    const {op, kind, name, value = 0} = node;
    if (op === 'constant') return literal(value, kind);
    const lanes = lanesOf(node);
    const args = node.args.map((arg, at) =>
      print(name || (op === 'select' && at === 0) ? arg : widened(arg, lanes)),
    );
    const operation = (name ?? op) as Primitive | Access;
    const write = operations[operation] ?? COMMON[operation];
    return write?.(args, {type: typeOf(kind, lanes), kind, lanes, value}) ?? `${operation}(${args})`;
  };
  const line = (statement: Statement): string => {
    if (statement.op === 'barrier') return 'workgroupBarrier();\n';
    if ('body' in statement)
      return `${statement.op} (${print(statement.condition)}) {\n${statement.body.map(line).join('')}}\n`;
    const {op, target, value} = statement;
    const type = typeOf(target.kind, lanesOf(target));
    return `${op === 'assign' ? print(target) : declaration(print(target), type, op === 'declare')} = ${print(value)};\n`;
  };
  return body.map(line).join('');
}
