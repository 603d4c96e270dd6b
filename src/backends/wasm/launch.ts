// How a wasm kernel does its work. Its body runs in JavaScript, sees only shapes, and launches routines, which
// are generators of code. In an eager call each launch runs at once; in a compiled program it is recorded.
import type {KernelBody} from '../../core/buffer-backend.js';
import type {Chain} from '../../compiler/fusion.js';
import type {TypedArray} from '../../core/dtypes.js';
import type {EncodedForm, EncodedValues} from '../../core/encoded.js';
import type {Call, Program, Value} from '../../core/program.js';
import type {Spec} from '../../core/types.js';
import type {FunctionBuilder} from '../../codegen/function-builder.js';
import type {Dim, Expr} from '../../codegen/ir.js';
import type {Pointer} from '../../codegen/pointer.js';
import type {Target} from '../../codegen/target.js';
import type {GatherLayout} from '../../contracts/geometry/indexed-rows.js';
import type {Window} from '../../contracts/geometry/window.js';
import type {Gemm, Matrices} from './loops/gemm-layout.js';
import type {Heap} from './runtime/heap.js';

/** A block of wasm memory. In a compiled program it has no address until the program runs. */
export interface Place {
  address: number;
}

/** A 32-bit word of a place. A routine sees it as a pointer to float32s, which `as` gives another encoding. */
export interface Address {
  place: Place;
  offset: number;
}

/** A tensor as a kernel sees it. An output starts with any contents, unless `isZero`. */
export interface Operand extends Spec, Address {
  isZero?: boolean;
  /** True of a compiled program's constants, from which anything may be derived at no cost to a run. */
  isConstant?: boolean;
  /** Says whether a constant has more digits than a sum can keep, so that no result with it is exact anyway. */
  isTrained?: () => boolean;
  /** Some or all values of a constant, for a kernel that plans by them. Only a program compiled for this process has it. */
  read?: (first?: number, count?: number) => TypedArray;
  /** Set for a weight that stays in its file, which `onHost` can read there. */
  form?: EncodedForm;
  /** What a kernel made with `withEpilogue` must apply to its result before it stores it. */
  epilogue?: Chain<Operand>;
  /** For the output of a convolution that lies inside a wider one: the elements from one pixel to the next. */
  pitch?: number;
}

/** A float argument. A routine sees it in every lane of a vector. */
export interface Float {
  float: number;
}

/** Numbers are int32s: constants of the code in a compiled program, and read at run time in an eager call. */
export type Argument =
  number | Address | Float | undefined | readonly Argument[] | {[name: string]: Argument};

/** Arguments as a routine sees them. */
export type Seen<A> = A extends number
  ? Dim
  : A extends Address
    ? Pointer
    : A extends Float
      ? Expr
      : A extends undefined
        ? undefined
        : {[K in keyof A]: Seen<A[K]>};

/**
 * Emits a function that does the tasks from `fn.start` up to `fn.end`. Tasks may run in any order and at once, so
 * no two write the same element. It must be a module-level function, since its code is cached by its identity,
 * by the target, by the JSON of `variant` (or its `key`), and by the lengths of the arrays among the arguments.
 */
export type Routine<A, V = undefined> = (fn: FunctionBuilder, args: Seen<A>, variant: V) => void;

export interface Work {
  /** A narrower form of the launcher's target, or one with another tile. */
  target?: Target;
  /** The number of tasks, by default one. It must follow from shapes alone, never from the number of threads. */
  tasks?: number;
  /** The whole launch's time, in multiply-adds of a GEMM; copying an element is about 4. It decides on threads. */
  cost?: number;
  /** Elements of `fn.workspace` needed. */
  workspace?: number;
  /** Set where the routine gives the same bits with constant sizes, and gains by them: a hot eager call then gets its own code. */
  specializesWhenHot?: boolean;
  /** Throws the error for `fn.fault`. Faults from several tasks may mix, so check in one. */
  onFault?: (details: Int32Array) => never;
}

export interface Launch extends Work {
  routine: Routine<never, never>;
  target: Target;
  variant: unknown;
  args: Argument;
}

/**
 * A faster way for some kinds of layer. Results do not need it, so a bundle holds only those that its models use. Each
 * method does the work and returns true, or returns false where it would not pay. Channels are last.
 */
export interface Shortcut {
  gemm?(launcher: Launcher, left: Operand, right: Matrices<Operand>, out: Operand, gemm: Gemm): boolean;
  /** A gather of whole rows. */
  rows?(launcher: Launcher, x: Operand, indices: Address, layout: GatherLayout, out: Address): boolean;
  /** With `isTransposed`, the filter's taps are in reverse and its two axes of channels exchanged. */
  convolution?(
    launcher: Launcher,
    x: Operand,
    filter: Operand,
    window: Window,
    out: Operand,
    isTransposed?: boolean,
  ): boolean;
}

/** All that decides a kernel's launches, beside its shapes and attributes. Plans are kept by its identity. */
export interface Settings {
  readonly target: Target;
  /** In the order in which they are tried. */
  readonly shortcuts: Shortcut[];
  /** Puts joined calls in place of some of a program's. */
  readonly join?: (program: Program) => Program;
}

/** A call that does the work of several. Its inputs are all that those read. */
export interface JoinedCall extends Call {
  launch?(launcher: Launcher, operandOf: (value: Value) => Operand): void;
}

/** What a kernel's body is given to do its work with. */
export abstract class Launcher {
  readonly target: Target;
  readonly shortcuts: Shortcut[];
  /** True where numbers among the arguments become constants, so that a variant may depend on shapes for free. */
  abstract readonly specializes: boolean;

  constructor({target, shortcuts}: Settings) {
    this.target = target;
    this.shortcuts = shortcuts;
  }

  /** Runs a routine after those launched before it. */
  launch<A, V>(routine: Routine<A, V>, variant: NoInfer<V>, args: NoInfer<A>, work: Work = {}): void {
    if ((work.tasks ?? 1) > 0) this.add({routine, target: this.target, variant, args, ...work} as Launch);
  }

  protected abstract add(launch: Launch): void;

  /** Has JavaScript read a weight that has a `form`. It is all that its kernel or its `Fill` may do. */
  abstract onHost(weight: Address, addresses: Address[], step: HostStep): void;

  /** Memory of any contents that lasts until the kernel ends. */
  abstract scratch(elements: number): Address;

  /** Values worked out from shapes and attributes, such as coordinates, in wasm memory. Programs share one that has an origin. */
  abstract table(values: Int32Array | Float32Array, origin?: Origin): Address;

  /** What `fill` makes from `source` and nothing else, such as packed weights. It is kept while `source` is unchanged. */
  abstract derived(source: Address, key: string, elements: number, fill: Fill): Address;
}

/** It is given the index of each address among the heap's words. */
export type HostStep = (weight: EncodedValues, heap: Heap, indices: number[]) => void;

/** The index of an address among the heap's words. */
export function wordAt({place, offset}: Address): number {
  return place.address / 4 + offset;
}

/** The constant whose values a table was made from, and a key for how. */
export interface Origin {
  source: Address;
  key: string;
}

/** Fills memory through a launcher of its own, whose launches may run at another time than the kernel's. */
export type Fill = (to: Address, launcher: Launcher) => void;

/** The body of a kernel. */
export type Body = KernelBody<Operand, Launcher>;

/** The address that many elements on. */
export function offsetBy({place, offset}: Address, elements: number): Address {
  return {place, offset: offset + elements};
}
