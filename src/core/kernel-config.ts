import type {AnyContract, Attributes, Inputs} from './contract.js';
import type {TensorInfo} from './tensor-info.js';

export type NamedTensorInfoMap = Record<string, TensorInfo | undefined>;
export type NamedAttrMap = Attributes;

export interface KernelFunc {
  (params: {inputs: NamedTensorInfoMap; backend: object; attrs?: NamedAttrMap}): TensorInfo | TensorInfo[];
  /** Set on Tenon's own. It lies on the function so that a config copied with another function lacks it. */
  contract?: AnyContract;
}

/** One kernel on one backend. The fields after `disposeFunc` are what Tenon's own kernels tell the compiler. */
export interface KernelConfig {
  kernelName: string;
  backendName: string;
  kernelFunc: KernelFunc;
  setupFunc?: (backend: object) => void;
  disposeFunc?: (backend: object) => void;
  contract?: AnyContract;
  /** The same computation as calls of other kernels, which the tracer records in its place. */
  expand?: (inputs: Inputs<TensorInfo>, attrs: Attributes) => TensorInfo | TensorInfo[];
  /** Set where the backend's `compile` can take this kernel into an `epilogue`, as its head or a member. */
  fusion?: 'head' | 'member';
  /** Set for a head whose epilogue may end in another dtype than its own. */
  convertsInEpilogue?: boolean;
}
