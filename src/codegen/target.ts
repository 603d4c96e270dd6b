import type {FunctionCode} from './ir.js';

/** What code is generated for. Routines read their widths and tiles from it, and assume none. */
export interface Target {
  /** Part of the key of all code and packed weights: two targets that differ in anything have different names. */
  name: string;
  /** The 32-bit lanes of a vector: 4, 8 or 16. */
  lanes: number;
  /** The vector registers that generated code can use. */
  registers: number;
  /** The sums that a matrix product holds in registers. */
  tile: {rows: number; vectors: number};
  /** Whether a multiply-add is one instruction. */
  hasFma: boolean;
  /** Whether `loadFirst` and `storeFirst` move a vector's first lanes at once. Otherwise they go one by one. */
  hasMaskedMoves?: boolean;
  /** A function's bytes. */
  print(code: FunctionCode): Uint8Array;
}
