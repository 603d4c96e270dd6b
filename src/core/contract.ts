import {type DataType, isBoxed} from './dtypes.js';
import {fail} from './errors.js';
import {checkShape} from './shapes.js';
import type {Spec, TensorInfo} from './tensor-info.js';

export type Attributes = Record<string, unknown>;

/** A kernel's inputs: by name, or a list where their number is free. */
export type Inputs<T> = Record<string, T | undefined> | T[];

/** A contract's inputs, each seen as a `T`. */
export type Each<I, T> = {[K in keyof I]: T};

/** One `T`, or a list of them for a kernel with several outputs. */
export type Result<Many extends boolean, T> = Many extends true ? T[] : T;

/** What a shape rule returns when the shapes of the outputs depend on the values of the inputs. */
export const dynamic = 'dynamic';

/**
 * The part that a kernel plays in the compiler's rewrites, which read its inputs and attributes under the names
 * that the kernel given here has in TensorFlow.js.
 */
export type Role =
  /** Add, Sub, Multiply, RealDiv. */
  | 'add'
  | 'subtract'
  | 'multiply'
  | 'divide'
  /** Floor and the like: the float result jumps, so the last bit of an operand can decide it. */
  | 'rounding'
  /** Conv2D, DepthwiseConv2dNative, Conv2DBackpropInput, BatchMatMul. */
  | 'convolution'
  | 'depthwise'
  | 'transposedConvolution'
  | 'matMul'
  /** MaxPool; ResizeBilinear and ResizeNearestNeighbor. */
  | 'maxPool'
  | 'resize'
  /** Pack, Unpack. */
  | 'stack'
  | 'unstack'
  /** Sum and the like, with `axis` and `keepDims`. */
  | 'reduce'
  /** GatherV2, MirrorPad. */
  | 'gather'
  | 'mirror'
  /** Transpose, PadV2, Concat, SplitV, Slice, SpaceToBatchND, BatchToSpaceND. */
  | 'transpose'
  | 'pad'
  | 'concat'
  | 'split'
  | 'slice'
  | 'spaceToBatch'
  | 'batchToSpace';

/** Facts about a kernel that hold on every backend. */
export interface Traits {
  role?: Role;
  /** Which of `string` and `complex64` the inputs may be. They are refused otherwise. */
  accepts?: DataType[];
  /** Each output element depends only on the broadcast inputs at its own place. */
  elementwise?: boolean;
  /** The output is the first input's elements in the same order. */
  view?: boolean;
  /** The inputs' values are never read. */
  shapeOnly?: boolean;
  /** Equal calls may give different results or act on the world, so none is folded, merged or dropped. */
  impure?: boolean;
  /** Runs the kernel on strings or complex numbers through its form for real ones, and gives nothing for other calls. */
  runBoxed?: (name: string, inputs: Inputs<TensorInfo>, attrs: Attributes) => TensorInfo[] | undefined;
}

/** A kernel's name, inputs, attributes and shape rule. The rule also refuses bad shapes and attributes. */
export interface Contract<I, A, Many extends boolean = false> extends Traits {
  name: string;
  many: Many;
  rule(inputs: Each<I, Spec>, attrs: A): Result<Many, Spec> | typeof dynamic;
}

/** A contract whose types do not matter. */
export interface AnyContract extends Traits {
  name: string;
  many: boolean;
  rule(inputs: never, attrs: never): Spec | Spec[] | typeof dynamic;
}

export type InputsOf<C> = C extends Contract<infer I, infer _A, boolean> ? I : never;
export type AttrsOf<C> = C extends Contract<infer _I, infer A, boolean> ? A : never;

export type NoAttributes = Record<never, never>;

/** The contract of a kernel with one output. */
export function kernel<I, A = NoAttributes>(
  name: string,
  rule: Contract<I, A>['rule'],
  traits?: Traits,
): Contract<I, A> {
  return {name, many: false, rule, ...traits};
}

/** The contract of a kernel with a list of outputs. */
export function multiKernel<I, A = NoAttributes>(
  name: string,
  rule: Contract<I, A, true>['rule'],
  traits?: Traits,
): Contract<I, A, true> {
  return {name, many: true, rule, ...traits};
}

/** The shape of `x`, with its dtype or another. */
export function like(x: Spec, dtype: DataType = x.dtype): Spec {
  return {shape: x.shape, dtype};
}

/** The inputs that are present, in order. */
export function listInputs<T>(inputs: Inputs<T>): T[] {
  return Object.values(inputs).filter((input) => input != null);
}

/** The same names or list, with each input that is present converted. */
export function mapInputs<T, U>(inputs: Inputs<T>, convert: (input: T) => U): Inputs<U> {
  if (Array.isArray(inputs)) return inputs.map((input) => convert(input));
  const converted: Record<string, U> = {};
  for (const name in inputs) {
    const input = inputs[name];
    if (input != null) converted[name] = convert(input);
  }
  return converted;
}

/** Checks a call against its contract, and gives the shapes and dtypes of its outputs. */
export function outputsOf(
  contract: AnyContract,
  inputs: Inputs<Spec>,
  attrs: Attributes,
): Spec[] | typeof dynamic {
  for (const name in inputs) {
    const dtype = (inputs as Record<string, Spec | undefined>)[name]?.dtype;
    if (dtype && isBoxed(dtype) && !contract.accepts?.includes(dtype)) {
      fail(`the input '${name}' of ${contract.name} cannot be a ${dtype} tensor.`);
    }
  }
  const result = contract.rule(inputs as never, attrs as never);
  if (result === dynamic) return result;
  const outputs = Array.isArray(result) ? result : [result];
  for (const {shape, dtype} of outputs) checkShape(shape, dtype);
  return outputs;
}

function copyLists(value: unknown): unknown {
  return Array.isArray(value) ? value.map(copyLists) : value;
}

/** Attributes for a record of a call, which stay as they are when the caller changes its lists. */
export function copyAttributes(attrs: Attributes): Attributes {
  const copy = {...attrs};
  for (const name in copy) copy[name] = copyLists(copy[name]);
  return copy;
}
