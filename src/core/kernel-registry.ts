import {fail} from './errors.js';
import type {KernelConfig} from './kernel-config.js';
import {state} from './state.js';

export type * from './kernel-config.js';

/** The lists of kernels that nothing has asked for yet, by backend. */
const offered = new Map<string, () => KernelConfig[]>();

function kernelsOf(backendName: string): Map<string, KernelConfig> {
  let kernels = state.kernels.get(backendName);
  if (!kernels) {
    kernels = new Map(
      offered
        .get(backendName)?.()
        .map((config) => [config.kernelName, config]),
    );
    state.kernels.set(backendName, kernels);
  }
  return kernels;
}

/** Adds a backend's kernels. They are listed when one is first asked for, so Node.js need not load them sooner. */
export function offerKernels(backendName: string, list: () => KernelConfig[]): void {
  if (state.kernels.has(backendName)) list().forEach(registerKernel);
  else offered.set(backendName, list);
}

/** Adds a kernel, or replaces the one of that name on that backend. */
export function registerKernel(config: KernelConfig): void {
  const {kernelName, backendName} = config;
  kernelsOf(backendName).set(kernelName, config);
  state.kernelsVersion++;
  if (state.backends[backendName]) config.setupFunc?.(state.backends[backendName]);
}

/** Removes a kernel. */
export function unregisterKernel(kernelName: string, backendName: string): void {
  if (!kernelsOf(backendName).delete(kernelName)) {
    fail(`unregisterKernel: there is no kernel '${kernelName}' on backend '${backendName}'.`);
  }
  state.kernelsVersion++;
}

/** The kernel of that name on that backend, if there is one. */
export function getKernel(kernelName: string, backendName: string): KernelConfig {
  return kernelsOf(backendName).get(kernelName) as KernelConfig;
}

/** Every kernel of a backend. */
export function getKernelsForBackend(backendName: string): KernelConfig[] {
  return [...kernelsOf(backendName).values()];
}

/** Registers the kernels of one backend under a second name. */
export function copyRegisteredKernels(registeredBackendName: string, newBackendName: string): void {
  for (const config of getKernelsForBackend(registeredBackendName)) {
    registerKernel({...config, backendName: newBackendName});
  }
}
