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

/** Runs of `unit` lanes from `a` and `b` in turn. */
export function interleave(fn: FunctionBuilder, a: Expr, b: Expr, unit: number): Expr {
  const sourceOf = (lane: number): number => unit * Math.floor(lane / unit / 2) + (lane % unit);
  return shuffle(fn, a, b, (lane) => sourceOf(lane) + (lane & unit ? fn.lanes : 0));
}

/**
 * As many vectors as one has lanes, as the rows of a matrix, transposed; or with `fold`, one vector with the fold of
 * each row. Most steps stay within groups of four lanes, which is cheapest.
 */
export function transposeLanes(fn: FunctionBuilder, rows: Expr[], fold?: (a: Expr, b: Expr) => Expr): Expr[] {
  if (rows.length === 1) return rows;
  const half = rows.length / 2;
  const [top, bottom] = [0, half].map((first) => transposeLanes(fn, rows.slice(first, first + half), fold));
  const sourceOf = (lane: number, side: number): number =>
    (lane & half ? fn.lanes : 0) +
    (half < 4
      ? (lane & ~3) + 2 * side + (half === 1 ? (lane & 2) / 2 : lane & 1)
      : (lane & ~half) + side * half);
  const pairs = top.map((columns, index) =>
    [0, 1].map((side) => fn.let(shuffle(fn, columns, bottom[index], (lane) => sourceOf(lane, side)))),
  );
  if (fold) return [fn.let(fold(pairs[0][0], pairs[0][1]))];
  return half < 4 ? pairs.flat() : [0, 1].flatMap((side) => pairs.map((pair) => pair[side]));
}
