// What routines emit and printers read: trees of typed instructions, in structured statements over locals.

/**
 * A vector has the target's lanes: float32s, int32s, or a mask's truth values. One of doubles has half as many. There
 * is no lone float: it rides in lane 0, or in every lane.
 */
export type Type = 'i32' | 'floats' | 'ints' | 'doubles' | 'mask' | 'none';

/** The groups of `instructions.ts`, the accesses of `pointer.ts`, and the `control` of a function: `get`, `set` and `leave`. */
export type Family = 'i32' | 'floats' | 'ints' | 'doubles' | 'masks' | 'bits' | 'memory' | 'control';

/**
 * An instruction and its operands. It is a tree, not a value: each use computes it again, from what the locals and
 * memory then hold, unless it went through `fn.let`. Only one of type `none` has an effect.
 */
export interface Expr {
  family: Family;
  op: string;
  type: Type;
  a: Dim | undefined;
  b: Dim | undefined;
  c: Dim | undefined;
  /** A local's number, or the bytes that an access adds to its address. */
  immediate: number;
  /** For each lane a constant's value or a shuffle's source; or the one lane that an access moves. */
  lanes: number[] | undefined;
  /** A number that an i32 is known to be a multiple of. */
  multipleOf: number;
}

/** An i32: a number where it is known while generating, and code otherwise. */
export type Dim = number | Expr;

/** `when` runs its body or the other; `doWhile` runs its body, and again for as long as the condition then holds. */
export interface Control {
  op: 'when' | 'doWhile';
  condition: Dim;
  body: Statement[];
  otherwise: Statement[];
}

export type Statement = Expr | Control;

/** The locals that are a function's parameters: the i32s `args`, `start`, `end` and `workspace`. */
export const PARAMETERS = 4;

export interface FunctionCode {
  /** The types of the locals that follow the parameters. */
  locals: Type[];
  /** The locals that are written more than once. */
  variables?: Set<number>;
  body: Statement[];
}

/** Every instruction is made here, so that all have one shape: generators run cold, and must be cheap. */
export function node(
  family: Family,
  op: string,
  type: Type,
  a?: Dim,
  b?: Dim,
  c?: Dim,
  immediate = 0,
  lanes?: number[],
): Expr {
  return {family, op, type, a, b, c, immediate, lanes, multipleOf: 1};
}

/** Reads a local. */
export function get(local: number, type: Type): Expr {
  return node('control', 'get', type, undefined, undefined, undefined, local);
}

/** Writes a local. */
export function set(local: number, value: Dim): Expr {
  return node('control', 'set', 'none', value, undefined, undefined, local);
}
