import type {FunctionCode} from './ir.js';

/** The build makes this false in the modules for browsers, so a bundler drops what only wide targets need. */
export const HAS_MACHINE_CODE: boolean = true;

/** Printed functions, ready to call. */
export interface Module {
  /** About how much memory it takes. */
  readonly bytes: number;
  isDisposed: boolean;
  call(index: number, args: number, start: number, end: number, workspace: number): void;
  /** The words by which a worker finds a function. */
  locate(index: number): number[];
  dispose(): void;
}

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
  /** Whether it can add the products of four bytes in one instruction, with no saturation. */
  hasByteDots?: boolean;
  /** The same instructions on half as many lanes, which a launch may take for a narrow layer. */
  narrower?: Target;
  /** A function's bytes. */
  print(code: FunctionCode): Uint8Array;
  /** Only machine code has this. All else is wasm, for the engine to compile. */
  load?(functions: Uint8Array[]): Module;
}
