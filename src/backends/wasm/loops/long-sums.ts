// A float32 that has grown large loses the low bits of each term, and after a million terms is off by a percent.
import {isLess, plus} from '../../../codegen/dims.js';
import type {FunctionBuilder} from '../../../codegen/function-builder.js';
import {floats} from '../../../codegen/instructions.js';
import type {Dim} from '../../../codegen/ir.js';
import type {Local} from '../../../codegen/pointer.js';

/** A long sum is added up in pieces of about this many terms. */
export const PIECE = 4096;

/** Says whether a sum of that many terms needs pieces. They slow a GEMM by some percent, and a shorter sum is within about 1e-3. */
export function isLongSum(terms: number): boolean {
  return terms > 32 * PIECE;
}

export interface Pieces {
  /** Emitted in the loop, after that many terms were added to each sum. */
  added(terms: Dim): void;
  /** Emitted after the loop, and leaves the whole in each sum. */
  finish(): void;
}

/** Moves each finished piece out of the sums into totals of their own. Unless `isLong`, it emits nothing. */
export function sumInPieces(fn: FunctionBuilder, sums: Local[], isLong = false): Pieces {
  if (!isLong) return {added: () => undefined, finish: () => undefined};
  const totals = sums.map(() => fn.variable(fn.floats(0)));
  const pending = fn.variable(0);
  return {
    added(terms): void {
      pending.set(plus(pending, terms));
      fn.when(isLess(PIECE - 1, pending), () => {
        totals.forEach((total, index) => total.set(floats.add(total, sums[index])));
        for (const sum of sums) sum.set(fn.floats(0));
        pending.set(0);
      });
    },
    finish: () => sums.forEach((sum, index) => sum.set(floats.add(totals[index], sum))),
  };
}
