import type {FunctionBuilder} from './function-builder.js';
import {type Expr, v128} from './instructions.js';

/** Four vectors as the rows of a matrix, transposed. */
export function transposeLanes(fn: FunctionBuilder, [a, b, c, d]: Expr[]): Expr[] {
  const pairs = (low: number[], high: number[], x: Expr, y: Expr): Expr[] => [
    fn.let(v128.shuffle(x, y, low)),
    fn.let(v128.shuffle(x, y, high)),
  ];
  const top = pairs([0, 4, 1, 5], [2, 6, 3, 7], a, b);
  const bottom = pairs([0, 4, 1, 5], [2, 6, 3, 7], c, d);
  return top.flatMap((half, index) => pairs([0, 1, 4, 5], [2, 3, 6, 7], half, bottom[index]));
}
