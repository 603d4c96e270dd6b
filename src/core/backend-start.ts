// Starts registered backends, and chooses one when a tensor first needs it.
import type {DataOwner} from './data-owner.js';
import {fail, messageOf} from './errors.js';
import {getKernelsForBackend} from './kernel-registry.js';
import {state} from './state.js';

/** Backends whose factory has returned a promise that has not settled. */
export const starting = new Map<string, Promise<DataOwner | undefined>>();
/** Why each backend that failed to start did so. */
export const failures = new Map<string, string>();

export function start(name: string): DataOwner | undefined | Promise<DataOwner | undefined> {
  const known = state.backends[name] ?? starting.get(name);
  if (known) return known;
  const entry = state.backendFactories[name];
  const started = (backend: DataOwner): DataOwner | undefined => {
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

export function activate(name: string): DataOwner {
  state.backendName = name;
  return (state.backend = state.backends[name]);
}

/** The backends that have not failed, best first. */
export function candidates(): string[] {
  const {backendFactories: factories} = state;
  return Object.keys(factories)
    .filter((name) => !failures.has(name))
    .sort((a, b) => factories[b].priority - factories[a].priority);
}

/** Activates the best backend that works without waiting. */
export function chooseDefault(): DataOwner {
  const names = candidates();
  const name =
    names.find((name) => start(name) && state.backends[name] && !state.backends[name].isFallback) ??
    names.find((name) => state.backends[name]);
  if (name) return activate(name);
  if (starting.size > 0) fail('the backend is still starting: await ready() first.');
  const reasons = [...failures].map(([failed, reason]) => ` ${failed}: ${reason}`);
  return fail(`no backend works. Import one, such as 'tenonjs/backend/wasm'.${reasons.join('')}`);
}

export function activeBackend(): DataOwner {
  return state.backend ?? chooseDefault();
}
