import type {Attributes, Inputs} from './contract.js';
import type {Tensor} from './tensor.js';
import type {Spec, TensorInfo} from './types.js';
import type {Work} from './work.js';

/** A tensor in a program: an input, a constant, or the output of exactly one call. */
export interface Value extends Spec {
  /** The values of a constant. Whoever made the program disposes it; a backend that needs it later takes a reference. */
  constant?: Tensor;
}

/** One kernel call. */
export interface Call {
  kernelName: string;
  inputs: Inputs<Value>;
  attrs: Attributes;
  outputs: Value[];
  /**
   * Elementwise calls, in order, that are applied before this call's result is stored. Each one's output has the
   * shape of this call's output. Running this call and then each of them gives the same result.
   *
   * After an elementwise call, any of their outputs may be read by later calls. After any other call, only the
   * last output is, and their other operands are scalars, vectors over the last axis, or of the output's shape.
   */
  epilogue?: Call[];
  /** Set where the call is a loop and no kernel. Backends see none in `compile`. */
  loop?: Loop;
  /** What the call came from, such as the names of graph nodes. */
  labels?: string[];
}

/** Kernel calls in an order in which they can run. Variables and random sources are among its inputs and outputs. */
export interface Program {
  inputs: Value[];
  calls: Call[];
  outputs: Value[];
}

/**
 * A program that runs once for each row of some sequences. It takes a row of each, the states, and then what is the
 * same in each step. It gives the next states, and then a row of each stacked result.
 */
export interface Loop {
  body: Program;
  length: number;
  sequences: number;
  carried: number;
  /** How many of the stacked results, which come last, only another loop reads. */
  saved: number;
  /** Goes from the last row to the first, of sequences and results alike. */
  isReversed: boolean;
}

/** A program that a backend has prepared. */
export interface Executable {
  /**
   * Takes tensors that lie on the backend, and gives one new reference for each output. With `onCall`, it
   * reports the milliseconds that each call took.
   */
  run(inputs: TensorInfo[], onCall?: (call: Call, milliseconds: number) => void): TensorInfo[];
  /** The same, where the caller can wait. Its inputs and the program last until it ends. */
  runAsync?(inputs: TensorInfo[]): Work<TensorInfo[]>;
  /** The bytes set aside for intermediate values. */
  arenaBytes?: number;
  /** About what its code and its own copies of constants take. */
  bytes?: number;
  dispose(): void;
}
