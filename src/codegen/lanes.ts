// Moving values between lanes, however many a vector has.
import type {FunctionBuilder} from './function-builder.js';
import {type Expr, node} from './ir.js';

/** 0, 1, 2 and so on, as ints. */
export function laneNumbers(fn: FunctionBuilder): Expr {
  return fn.constant((lane) => lane);
}

/** Floats or ints, of which each lane comes from the lane that `sourceOf` gives. Those of `b` count on after `a`'s. */
export function shuffle(fn: FunctionBuilder, a: Expr, b: Expr, sourceOf: (lane: number) => number): Expr {
  return node('bits', 'shuffle', a.type, a, b, undefined, 0, fn.eachLane(sourceOf));
}

/** The upper half of a vector's lanes, in both halves. */
export function upperHalf(fn: FunctionBuilder, vector: Expr): Expr {
  return shuffle(fn, vector, vector, (lane) => lane | (fn.lanes / 2));
}

/** Runs of `unit` lanes from `a` and `b` in turn, from the lane `start` on. */
export function interleave(fn: FunctionBuilder, a: Expr, b: Expr, unit: number, start = 0): Expr {
  const sourceOf = (lane: number): number => unit * Math.floor(lane / unit / 2) + (lane % unit);
  return shuffle(fn, a, b, (lane) => start + sourceOf(lane) + (lane & unit ? fn.lanes : 0));
}

/** As many vectors as one has lanes, as the rows of a matrix, transposed. */
export function transposeLanes(fn: FunctionBuilder, rows: Expr[]): Expr[] {
  if (rows.length === 1) return rows;
  const half = rows.length / 2;
  const [top, bottom] = [0, half].map((first) => transposeLanes(fn, rows.slice(first, first + half)));
  return top.flatMap((columns, index) =>
    [0, fn.lanes / 2].map((start) => fn.let(interleave(fn, columns, bottom[index], half, start))),
  );
}
