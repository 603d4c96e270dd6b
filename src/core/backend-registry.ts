import type {KernelBackend} from './backend.js';
import {fail, messageOf} from './errors.js';
import {getKernelsForBackend} from './kernel-registry.js';
import {type BackendFactory, state} from './state.js';

/** Backends whose factory has returned a promise that has not settled. */
const starting = new Map<string, Promise<KernelBackend | undefined>>();
/** Why each backend that failed to start did so. */
const failures = new Map<string, string>();
/** Counts calls of `setBackend`, so that a slow one does not undo a later one. */
let choices = 0;
let chosenByUser = false;

/** Adds a backend. The default is the working one of highest priority. Returns false if the name is taken. */
export function registerBackend(name: string, factory: BackendFactory, priority = 1): boolean {
  if (name in state.backendFactories) return false;
  state.backendFactories[name] = {factory, priority};
  return true;
}

function start(name: string): KernelBackend | undefined | Promise<KernelBackend | undefined> {
  const known = state.backends[name] ?? starting.get(name);
  if (known) return known;
  const entry = state.backendFactories[name];
  const started = (backend: KernelBackend): KernelBackend | undefined => {
    starting.delete(name);
    if (state.backendFactories[name] !== entry) return undefined;
    for (const config of getKernelsForBackend(name)) config.setupFunc?.(backend);
    return (state.backends[name] = backend);
  };
  const failed = (error: unknown): undefined => {
    starting.delete(name);
    failures.set(name, messageOf(error));
  };
  try {
    const result = entry.factory();
    if (!('then' in result)) return started(result);
    starting.set(name, result.then(started, failed));
    return starting.get(name);
  } catch (error) {
    return failed(error);
  }
}

function activate(name: string): KernelBackend {
  state.backendName = name;
  return (state.backend = state.backends[name]);
}

/** The backends that have not failed, best first. */
function candidates(): string[] {
  const {backendFactories: factories} = state;
  return Object.keys(factories)
    .filter((name) => !failures.has(name))
    .sort((a, b) => factories[b].priority - factories[a].priority);
}

/** Activates the best backend that works without waiting. */
function chooseDefault(): KernelBackend {
  const names = candidates();
  const name =
    names.find((name) => start(name) && state.backends[name] && !state.backends[name].isFallback) ??
    names.find((name) => state.backends[name]);
  if (name) return activate(name);
  if (starting.size > 0) fail('the backend is still starting: await ready() first.');
  const reasons = [...failures].map(([failed, reason]) => ` ${failed}: ${reason}`);
  return fail(`no backend works. Import one, such as 'tenonjs/backend/wasm'.${reasons.join('')}`);
}

/** The backend on which ops run. */
export function backend(): KernelBackend {
  return state.backend ?? chooseDefault();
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

/** Makes a backend the one on which ops run. If it cannot start, says why and resolves to false. */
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
  return state.backends[name] ?? null;
}

/** The factory registered under that name, or null. */
export function findBackendFactory(name: string): BackendFactory {
  return state.backendFactories[name]?.factory ?? null;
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
