import type {FunctionBuilder} from './function-builder.js';
import {bits, doubles, floats, ints} from './instructions.js';
import type {Expr} from './ir.js';
import {interleave, upperHalf} from './lanes.js';

type Render = (...operands: Expr[]) => Expr;

/** Applies a function of doubles to the lower and the upper lanes, and joins what it gives. */
function inDoubles(
  fn: FunctionBuilder,
  widen: Render,
  narrow: Render,
  operands: Expr[],
  compute: Render,
): Expr {
  const [low, high] = [operands, operands.map((operand) => upperHalf(fn, operand))].map((half) =>
    narrow(compute(...half.map((operand) => widen(operand)))),
  );
  return interleave(fn, low, high, fn.lanes / 2);
}

/** The quotient of ints, or the remainder of floats. */
export function divide(fn: FunctionBuilder, operands: Expr[], result: 'quotient' | 'remainder'): Expr {
  if (result === 'remainder') {
    return inDoubles(fn, doubles.fromFloats, floats.fromDoubles, operands, (x, y) =>
      doubles.sub(x, doubles.mul(doubles.trunc(doubles.div(x, y)), y)),
    );
  }
  // Doubles hold every int32, and their quotient never rounds up to the next integer.
  return bits.drop(
    inDoubles(fn, doubles.fromInts, ints.fromDoubles, operands, doubles.div),
    ints.equal(operands[1], ints.splat(0)),
  );
}
