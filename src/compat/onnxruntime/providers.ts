// Execution providers are Tenon's backends. A session keeps its own, and leaves the active one as it is.
import {activate, failures, start} from '../../core/backend-start.js';
import {fail} from '../../core/errors.js';
import {state} from '../../core/state.js';
import {finishAsync} from '../../core/work.js';
import type {Task} from '../../graph/executor.js';

/** A name, or an object that has one beside hints for ONNX Runtime's own code. */
export type ExecutionProviderConfig = string | {readonly name: string; readonly [option: string]: unknown};

const BACKENDS = new Map([
  ['cpu', 'wasm'],
  ['wasm', 'wasm'],
  ['xnnpack', 'wasm'],
  ['webgpu', 'webgpu'],
  ['webgl', 'webgl'],
]);

/** The execution providers whose backends the program holds. One may still fail to start. */
export function listSupportedBackends(): {name: string; bundled: boolean}[] {
  return [...BACKENDS]
    .filter(([, backend]) => backend in state.backendFactories)
    .map(([name]) => ({name, bundled: true}));
}

/** Starts the backend of the first provider that works, and gives its name. */
export async function startProvider(providers: readonly ExecutionProviderConfig[] = []): Promise<string> {
  const reasons: string[] = [];
  for (const provider of providers.length > 0 ? providers : ['cpu']) {
    const name = typeof provider === 'string' ? provider : provider?.name;
    const backend = BACKENDS.get(name);
    if (!backend) reasons.push(`${name}: Tenon has only ${[...BACKENDS.keys()].join(', ')}.`);
    else if (!(backend in state.backendFactories))
      reasons.push(`${name}: this bundle was made without it. Add '${backend}' to the option backends.`);
    else if (await start(backend)) return (await state.backends[backend].settled, backend);
    else reasons.push(`${name}: ${failures.get(backend)}`);
  }
  return fail(`no available backend found. ${reasons.join(' ')}`);
}

/** Runs a function with a backend that has started as the active one. */
export function onBackend<T>(name: string, action: () => T): T {
  const {backend, backendName} = state;
  activate(name);
  try {
    return action();
  } finally {
    Object.assign(state, {backend, backendName});
  }
}

/** Runs a task on a backend. Whatever runs while it waits finds the backend that was active before. */
export function finishOnBackend<T>(name: string, task: Task<T>): Promise<T> {
  return finishAsync(task, (step) => onBackend(name, step));
}
