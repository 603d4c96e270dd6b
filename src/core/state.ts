import type {KernelBackend} from './backend.js';
import type {Attributes, Inputs} from './contract.js';
import type {DataType, TypedArray} from './dtypes.js';
import type {GradConfig} from './gradient-registry.js';
import type {KernelConfig} from './kernel-registry.js';
import type {Tensor, Variable} from './tensor.js';
import type {TensorInfo} from './types.js';

export type BackendFactory = () => KernelBackend | Promise<KernelBackend>;

/** Runs one kernel. Each result is a new reference to a buffer, or a tensor made by the kernel. */
export type Launch = (name: string, inputs: Inputs<Tensor>, attrs: Attributes) => TensorInfo | TensorInfo[];

/** A finished kernel call, as a tape sees it. */
export interface KernelCall {
  kernelName: string;
  inputs: Inputs<Tensor>;
  attrs: Attributes;
  outputs: Tensor[];
}

/** What the compiler is told while it traces, beside the kernel calls. */
export interface Tracer {
  /** Called when a variable is made. */
  watch(variable: Variable): void;
  /** Gives a tensor whose values `draw` supplies anew on each run. */
  randomSource(shape: number[], dtype: DataType, draw: () => TypedArray): Tensor;
}

/** Everything that changes in the engine. */
export interface EngineState {
  nextTensorId: number;
  numTensors: number;
  numStringTensors: number;
  numBytes: number;
  numPackedBytes: number;
  registeredVariables: Record<string, Variable>;
  /** Tensors made in the open scopes, oldest first. */
  tracked: Tensor[];
  /** Where each open scope starts in `tracked`. */
  scopeStarts: number[];
  /** The outermost op that is running, with which errors start. */
  operation?: string;
  backend?: KernelBackend;
  backendName?: string;
  backends: Record<string, KernelBackend>;
  backendFactories: Record<string, {factory: BackendFactory; priority: number}>;
  kernels: Map<string, Map<string, KernelConfig>>;
  /** Changes with the kernel registry, so that compiled programs can tell when they are stale. */
  kernelsVersion: number;
  gradients: Map<string, GradConfig>;
  /** The tapes that are recording. */
  tapes: {record(call: KernelCall): void}[];
  /** Above zero inside a kernel, where tapes do not record. */
  kernelDepth: number;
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

function dictionary<T>(): Record<string, T> {
  return Object.create(null) as Record<string, T>;
}

export const state: EngineState = {
  nextTensorId: 0,
  numTensors: 0,
  numStringTensors: 0,
  numBytes: 0,
  numPackedBytes: 0,
  registeredVariables: dictionary(),
  tracked: [],
  scopeStarts: [],
  backends: dictionary(),
  backendFactories: dictionary(),
  kernels: new Map(),
  kernelsVersion: 0,
  gradients: new Map(),
  tapes: [],
  kernelDepth: 0,
};
