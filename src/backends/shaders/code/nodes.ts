// A shader is statements over the expression nodes of formulas. Here a primitive is the language's own operation,
// with whatever that does for NaN and out of range: `evaluate` gives it the meaning that formulas rely on.
import {
  add,
  and,
  bitsOf,
  convert,
  type Expression,
  fromBits,
  type Kind,
  less,
  lessEqual,
  mul,
  type Term,
} from '../../../formulas/expression.js';

/**
 * What a shader has besides primitives. A node's `value` says which `variable`, which int of the `uniform`s, which
 * input to `load`, which part of the `output` or which `shared` array. The last three and `lane` take an index.
 */
export type Access = 'id' | 'variable' | 'uniform' | 'load' | 'output' | 'shared' | 'lane' | 'vector' | 'any';

export type Statement =
  | {op: 'let' | 'declare' | 'assign'; target: Expression; value: Expression}
  | {op: 'if' | 'while'; condition: Expression; body: Statement[]}
  | {op: 'barrier'};

/** The first uniforms of every shader. `zero` is a 0 that no compiler can see through. */
export const HEADER = {count: 0, firstId: 1, zero: 2, variant: 3, tensors: 4, length: 5};

/** A plain number is an int. */
export function nodeOf(term: Term): Expression {
  return typeof term === 'number' ? convert(term, 'int') : term;
}

export function access(name: Access, kind: Kind, lanes: number, value = 0, args: Term[] = []): Expression {
  return {op: 'input', name, kind, value, args: args.map(nodeOf), lanes};
}

/** 1 or 4. A primitive is on vectors if any operand is one, and its other operands are then in every lane. */
export function lanesOf({lanes, args}: Expression): number {
  return lanes ?? Math.max(1, ...args.map(lanesOf));
}

export function uniform(place: number): Expression {
  return access('uniform', 'int', 1, place);
}

export function vector(lanes: Term[], kind: Kind = 'int'): Expression {
  return access('vector', kind, 4, 0, lanes);
}

export function widened(value: Expression, lanes: number): Expression {
  return lanesOf(value) < lanes ? vector([value], value.kind) : value;
}

export function lane(value: Expression, index: Term): Expression {
  return access('lane', value.kind, 1, 0, [value, index]);
}

export function lanesIn(value: Expression): Expression[] {
  return [0, 1, 2, 3].map((index) => lane(value, index));
}

export function anyLane(mask: Expression): Expression {
  return access('any', 'mask', 1, 0, [widened(mask, 4)]);
}

export function asBits(value: Expression): Expression {
  return value.kind === 'float' ? bitsOf(value) : value;
}

export function bitsAs(kind: Kind, bits: Expression): Expression {
  return kind === 'float' ? fromBits(bits) : bits;
}

/** The quotient of two ints, of which neither is negative. */
export function over(a: Expression, b: Term): Expression {
  return {op: 'div', kind: 'int', args: [a, nodeOf(b)]};
}

export function isWithin(index: Expression, low: Term, end: Term): Expression {
  return and(lessEqual(low, index), less(index, end));
}

export function all(masks: Expression[]): Expression {
  return masks.reduce((both, mask) => and(both, mask));
}

/** The row-major index of a place. `lengths` are those of all its axes but the first. */
export function indexAt(place: Expression[], lengths: Term[]): Expression {
  return place.reduce((index, coordinate, axis) => add(mul(index, lengths[axis - 1]), coordinate));
}
