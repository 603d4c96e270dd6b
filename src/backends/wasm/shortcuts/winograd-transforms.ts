// Winograd's minimal filtering for a filter of three taps, after Lavin and Gray (2015).
import type {FunctionBuilder} from '../../../codegen/function-builder.js';
import {floats, multiplyAdd} from '../../../codegen/instructions.js';
import type {Expr} from '../../../codegen/ir.js';

type Matrix = number[][];

/** A tile of outputs is `output · ((filter · taps) ⊙ (input · pixels))`, along each axis in turn. */
export interface Transforms {
  input: Matrix;
  filter: Matrix;
  output: Matrix;
}

/** By the number of outputs along a tile's side. */
// prettier-ignore
export const TRANSFORMS: Record<number, Transforms> = {
  2: {
    input: [[1, 0, -1, 0], [0, 1, 1, 0], [0, -1, 1, 0], [0, -1, 0, 1]],
    filter: [[1, 0, 0], [0.5, 0.5, 0.5], [0.5, -0.5, 0.5], [0, 0, 1]],
    output: [[1, 1, 1, 0], [0, 1, -1, 1]],
  },
  4: {
    input: [
      [4, 0, -5, 0, 1, 0], [0, -4, -4, 1, 1, 0], [0, 4, -4, -1, 1, 0],
      [0, -2, -1, 2, 1, 0], [0, 2, -1, -2, 1, 0], [0, 4, 0, -5, 0, 1],
    ],
    filter: [
      [1 / 4, 0, 0], [-1 / 6, -1 / 6, -1 / 6], [-1 / 6, 1 / 6, -1 / 6],
      [1 / 24, 1 / 12, 1 / 6], [1 / 24, -1 / 12, 1 / 6], [0, 0, 1],
    ],
    output: [[1, 1, 1, 1, 1, 0], [0, 1, -1, 2, -2, 0], [0, 1, 1, 4, 4, 0], [0, 1, -1, 8, -8, 1]],
  },
};

/** A matrix times a column of vectors. */
export function transform(fn: FunctionBuilder, matrix: Matrix, values: Expr[]): Expr[] {
  return matrix.map((factors) => {
    const start = factors.indexOf(1);
    let sum: Expr | undefined = values[start];
    factors.forEach((factor, index) => {
      const value = values[index];
      if (factor === 0 || index === start) return;
      if (!sum) sum = floats.mul(value, fn.floats(factor));
      else if (Math.abs(factor) === 1) sum = (factor > 0 ? floats.add : floats.sub)(sum, value);
      else sum = multiplyAdd(value, fn.floats(factor), sum);
    });
    return fn.let(sum);
  });
}
