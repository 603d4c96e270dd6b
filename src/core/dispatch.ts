import {activeBackend} from './backend-start.js';
import type {Attributes, Inputs} from './contract.js';
import {moveData, ownerOf} from './data-owner.js';
import {fail} from './errors.js';
import {getKernel, type KernelConfig, type NamedTensorInfoMap} from './kernel-registry.js';
import {state} from './state.js';
import type {LiveTensor, TensorInfo} from './tensor-info.js';

/** The active backend's kernel of that name. */
export function requireKernel(name: string): KernelConfig {
  activeBackend();
  const backendName = state.backendName as string;
  const config = getKernel(name, backendName);
  if (config) return config;
  const entry = backendName === 'tensorflow' ? 'native' : backendName;
  throw new Error(
    `No kernel '${name}' on backend '${backendName}'. If this bundle was made without it, pass the model to ` +
      `\`tenon bundle\`, or import 'tenonjs/backend/${entry}'.`,
  );
}

/** Brings the inputs to the active backend and runs its kernel. */
export function launchKernel(
  name: string,
  inputs: Inputs<LiveTensor>,
  attrs: Attributes,
): TensorInfo | TensorInfo[] {
  const config = requireKernel(name);
  const active = activeBackend();
  for (const key in inputs) {
    const input = (inputs as Record<string, LiveTensor | undefined>)[key];
    if (input == null) continue;
    if (input.isDisposed) fail(`the input '${key}' of ${name} is disposed.`);
    if (ownerOf(input.dataId) !== active && !config.contract?.shapeOnly) moveData(input, active);
  }
  state.kernelDepth++;
  try {
    return config.kernelFunc({inputs: inputs as NamedTensorInfoMap, attrs, backend: active});
  } finally {
    state.kernelDepth--;
  }
}
