// The user's calls on backends. Only a `KernelBackend` can be registered, so that is what each of them is.
import {
  activate,
  activeBackend,
  candidates,
  chooseDefault,
  failures,
  start,
  starting,
} from './backend-start.js';
import type {KernelBackend} from './backend.js';
import {fail} from './errors.js';
import {getKernelsForBackend} from './kernel-registry.js';
import {state} from './state.js';

export type BackendFactory = () => KernelBackend | Promise<KernelBackend>;

/** Counts calls of `setBackend`, so that a slow one does not undo a later one. */
let choices = 0;
let chosenByUser = false;

/** Adds a backend. The default is the working one of highest priority. Returns false if the name is taken. */
export function registerBackend(name: string, factory: BackendFactory, priority = 1): boolean {
  if (name in state.backendFactories) return false;
  state.backendFactories[name] = {factory, priority};
  return true;
}

/** The backend on which ops run. */
export function backend(): KernelBackend {
  return activeBackend() as KernelBackend;
}

/** The name of the backend on which ops run. */
export function getBackend(): string {
  if (!state.backend && candidates().length > 0 && starting.size === 0) {
    try {
      chooseDefault();
    } catch {
      // Asking for the name is no error: with no backend at work there is none.
    }
  }
  return state.backendName as string;
}

/**
 * Makes a backend the one on which ops run. If it cannot start, says why and resolves to false.
 * @example
 * await tf.setBackend('wasm'); // true
 */
export async function setBackend(name: string): Promise<boolean> {
  if (!(name in state.backendFactories)) {
    const known = Object.keys(state.backendFactories).join(', ') || 'none';
    fail(`setBackend: no backend is registered as '${name}'. Registered: ${known}.`);
  }
  const choice = ++choices;
  const result = start(name);
  if (!(result && 'then' in result ? await result : result)) {
    console.warn(`The backend '${name}' cannot start: ${failures.get(name)}`);
    return false;
  }
  failures.delete(name);
  if (choice === choices) {
    chosenByUser = true;
    activate(name);
  }
  await state.backends[name]?.settled;
  return true;
}

/** Resolves when the chosen backend has started or, with none chosen, when the best one has. */
export async function ready(): Promise<void> {
  if (choices > 0) await Promise.all(starting.values());
  for (const name of candidates()) {
    if (chosenByUser) break;
    const started = await start(name);
    if (started && !started.isFallback) break;
  }
  if (!chosenByUser) chooseDefault();
  await state.backend?.settled;
}

/** The backend of that name, started if it can be without waiting; otherwise null. */
export function findBackend(name: string): KernelBackend {
  if (name in state.backendFactories) start(name);
  return (state.backends[name] as KernelBackend) ?? null;
}

/** The factory registered under that name, or null. */
export function findBackendFactory(name: string): BackendFactory {
  return (state.backendFactories[name]?.factory as BackendFactory) ?? null;
}

/** Disposes a backend and forgets its factory. */
export function removeBackend(name: string): void {
  if (!(name in state.backendFactories)) fail(`removeBackend: no backend is registered as '${name}'.`);
  const removed = state.backends[name];
  if (removed) {
    for (const config of getKernelsForBackend(name)) config.disposeFunc?.(removed);
    removed.dispose();
  }
  delete state.backends[name];
  delete state.backendFactories[name];
  starting.delete(name);
  failures.delete(name);
  state.kernelsVersion++;
  if (state.backendName !== name) return;
  state.backend = state.backendName = undefined;
  chosenByUser = false;
}
