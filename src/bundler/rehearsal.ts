// Which of the wasm backend's shortcuts a model takes depends on its shapes and weights, so the model is run to see.
import type {WasmBackend} from '../backends/wasm/backend.js';
import type {Settings, Shortcut} from '../backends/wasm/launch.js';
import * as available from '../backends/wasm/shortcuts/list.js';
import {backend, setBackend} from '../core/backend-registry.js';
import {Fill} from '../core/contracts.js';
import {dispose} from '../core/scopes.js';
import {run} from '../core/tensor.js';
import type {ModelArtifacts} from '../io/types.js';
import {openSubject} from './subject.js';

function watching(shortcut: Shortcut, onTaken: () => void): Shortcut {
  const entries = Object.entries(shortcut) as [string, (...args: unknown[]) => boolean][];
  const watch = (attempt: (...args: unknown[]) => boolean, args: unknown[]): boolean => {
    const isTaken = attempt(...args);
    if (isTaken) onTaken();
    return isTaken;
  };
  return Object.fromEntries(
    entries.map(([name, attempt]) => [name, (...args: unknown[]): boolean => watch(attempt, args)]),
  );
}

/** The names of the shortcuts that a model takes, or of all where that cannot be told. They change only its speed. */
export async function shortcutsTakenBy(location: string, artifacts: ModelArtifacts): Promise<string[]> {
  const all = Object.keys(available);
  if (!(await setBackend('wasm'))) return all;
  const taken = new Set<string>();
  const watched = Object.entries(available).map(([name, shortcut]) =>
    watching(shortcut, () => taken.add(name)),
  );
  const wasm = backend() as WasmBackend;
  const {settings, settingsFor} = wasm;
  const watchedSettings = {...settings, shortcuts: watched};
  // A bundle runs wasm, whatever this process would choose.
  wasm.settingsFor = (): Settings => watchedSettings;
  try {
    const subject = await openSubject(location, artifacts);
    const shapes = subject.inputs.map(({shape = [-1, -1]}) =>
      shape.map((length, axis) => (length < 0 && axis === 0 ? 1 : length)),
    );
    const inputs = shapes.flat().includes(-1)
      ? []
      : subject.inputs.map(({dtype}, at) => run(Fill, {}, {shape: shapes[at], value: 0, dtype}));
    try {
      if (inputs.length === 0) return all;
      // The first run of a graph model is interpreted, and the second compiled.
      for (let runs = 0; runs < 2; runs++) dispose(await subject.runAsync(inputs));
      return [...taken];
    } finally {
      dispose(inputs);
      subject.dispose();
    }
  } catch {
    // It may have ops or layers that the program registers.
    return all;
  } finally {
    wasm.settingsFor = settingsFor;
  }
}
