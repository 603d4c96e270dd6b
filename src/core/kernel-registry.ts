import {fail} from './errors.js';
import type {KernelConfig} from './kernel-config.js';
import {state} from './state.js';

export type * from './kernel-config.js';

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
