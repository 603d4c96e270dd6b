import type {Attributes, AnyContract, Inputs} from './contract.js';
import {fail} from './errors.js';
import {state} from './state.js';
import type {Tensor} from './tensor.js';
import type {TensorInfo} from './types.js';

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
  expand?: (inputs: Inputs<Tensor>, attrs: Attributes) => Tensor | Tensor[];
  /** Set where the backend's `compile` can take this kernel into an `epilogue`, as its head or a member. */
  fusion?: 'head' | 'member';
}

/** Adds a kernel, or replaces the one of that name on that backend. */
export function registerKernel(config: KernelConfig): void {
  const {kernelName, backendName} = config;
  const kernels = state.kernels.get(backendName) ?? new Map<string, KernelConfig>();
  state.kernels.set(backendName, kernels.set(kernelName, config));
  state.kernelsVersion++;
  if (state.backends[backendName]) config.setupFunc?.(state.backends[backendName]);
}

/** Removes a kernel. */
export function unregisterKernel(kernelName: string, backendName: string): void {
  if (!state.kernels.get(backendName)?.delete(kernelName)) {
    fail(`unregisterKernel: there is no kernel '${kernelName}' on backend '${backendName}'.`);
  }
  state.kernelsVersion++;
}

/** The kernel of that name on that backend, if there is one. */
export function getKernel(kernelName: string, backendName: string): KernelConfig {
  return state.kernels.get(backendName)?.get(kernelName) as KernelConfig;
}

/** Every kernel of a backend. */
export function getKernelsForBackend(backendName: string): KernelConfig[] {
  return [...(state.kernels.get(backendName)?.values() ?? [])];
}

/** Registers the kernels of one backend under a second name. */
export function copyRegisteredKernels(registeredBackendName: string, newBackendName: string): void {
  for (const config of getKernelsForBackend(registeredBackendName)) {
    registerKernel({...config, backendName: newBackendName});
  }
}
