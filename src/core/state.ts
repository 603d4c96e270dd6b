import type {Attributes, Inputs} from './contract.js';
import type {DataOwner} from './data-owner.js';
import type {DataType, TypedArray} from './dtypes.js';
import type {KernelConfig} from './kernel-config.js';
import type {LiveTensor, TensorInfo} from './tensor-info.js';

/** Runs one kernel. Each result is a new reference to a buffer, or a tensor made by the kernel. */
export type Launch = (
  name: string,
  inputs: Inputs<LiveTensor>,
  attrs: Attributes,
) => TensorInfo | TensorInfo[];

/** A finished kernel call, as a tape sees it. */
export interface CallRecord<T> {
  kernelName: string;
  inputs: Inputs<T>;
  attrs: Attributes;
  outputs: T[];
}

/** What the compiler is told while it traces, beside the kernel calls. */
export interface Tracer {
  /** Called when a variable is made. */
  watch(variable: LiveTensor): void;
  /** Gives a tensor whose values `draw` supplies anew on each run. */
  randomSource(shape: number[], dtype: DataType, draw: () => TypedArray): LiveTensor;
}

/** Everything that changes in the engine. */
export interface EngineState {
  nextTensorId: number;
  numTensors: number;
  numStringTensors: number;
  numBytes: number;
  numPackedBytes: number;
  /** Tensors made in the open scopes, oldest first. */
  tracked: LiveTensor[];
  /** Where each open scope starts in `tracked`. */
  scopeStarts: number[];
  backend?: DataOwner;
  backendName?: string;
  backends: Record<string, DataOwner>;
  backendFactories: Record<string, {factory: () => DataOwner | Promise<DataOwner>; priority: number}>;
  kernels: Map<string, Map<string, KernelConfig>>;
  /** Changes with the kernel registry, so that compiled programs can tell when they are stale. */
  kernelsVersion: number;
  /** The tapes that are recording. */
  tapes: {record(call: CallRecord<LiveTensor>): void}[];
  /** Above zero inside a kernel, where tapes do not record. */
  kernelDepth: number;
  /** Above zero during a graph's first run, in which starting soon counts for more than running fast. */
  firstRuns: number;
  /** Stands in for `launchKernel` while profiling, debugging or tracing. */
  launch?: Launch;
  tracer?: Tracer;
  /** The cache of programs, once it holds one. */
  programs?: {
    /** Frees those that can never run again, and gives the bytes of the others. */
    sweep(): number;
    /** Frees the one unused for longest, and says whether it could. */
    dropOldest(): boolean;
  };
  /** Sees the values of which each tensor is made, while debugging. */
  checkValues?: (values: unknown, dtype: DataType) => void;
}

/** A table in which every name is an ordinary one. */
export function dictionary<T>(): Record<string, T> {
  return Object.create(null) as Record<string, T>;
}

export const state: EngineState = {
  nextTensorId: 0,
  numTensors: 0,
  numStringTensors: 0,
  numBytes: 0,
  numPackedBytes: 0,
  tracked: [],
  scopeStarts: [],
  backends: dictionary(),
  backendFactories: dictionary(),
  kernels: new Map(),
  kernelsVersion: 0,
  tapes: [],
  kernelDepth: 0,
  firstRuns: 0,
};
