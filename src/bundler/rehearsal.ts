// Which shortcuts and passes a model gains by depends on its shapes and weights, so the model is run to see.
import type {WasmBackend} from '../backends/wasm/backend.js';
import type {Settings, Shortcut} from '../backends/wasm/launch.js';
import * as available from '../backends/wasm/shortcuts/list.js';
import {type Pass, usePasses} from '../compiler/optimize.js';
import * as optional from '../compiler/passes/optional.js';
import {pipelineOf} from '../compiler/pipeline.js';
import {backend, setBackend} from '../core/backend-registry.js';
import {Fill} from '../core/contracts.js';
import {env, flag} from '../core/flags.js';
import type {Program} from '../core/program.js';
import {dispose} from '../core/scopes.js';
import {run} from '../core/tensor.js';
import {drafterOf} from '../graph/sections/drafter.js';
import {COMPILE_AFTER_RUNS, registerDrafter} from '../graph/stretches/cache.js';
import type {ModelArtifacts} from '../io/types.js';
import {openSubject} from './subject.js';

/** The length that is tried for a free axis, other than the batch. */
const ANY_LENGTH = 64;

/** The shortcuts that a model takes by its weights alone, whatever its lengths. */
const BY_WEIGHTS = ['encodedShortcut', 'tableShortcut'];

/** The parts of the library that a model gains by. They change only its speed. */
export interface Gains {
  shortcuts: string[];
  passes: string[];
  /** Set for a deep model whose lengths may change. */
  drafts: boolean;
}

function watchingPass(pass: Pass, onChange: () => void): Pass {
  const outline = ({calls}: Program): string => `${calls.map(({kernelName}) => kernelName)}`;
  return (program, composites) => {
    const result = pass(program, composites);
    if (outline(result) !== outline(program)) onChange();
    return result;
  };
}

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

/** Runs a model as at first and then compiled, and says whether it has free lengths. */
async function rehearse(location: string, artifacts: ModelArtifacts): Promise<boolean> {
  const subject = await openSubject(location, artifacts);
  const shapes = subject.inputs.map(({shape = [-1, -1]}) => shape);
  const inputs = subject.inputs.map(({dtype}, at) => {
    const shape = shapes[at].map((length, axis) => (length >= 0 ? length : axis === 0 ? 1 : ANY_LENGTH));
    return run(Fill, {}, {shape, value: 0, dtype});
  });
  const wait = flag('COMPILE_AFTER_RUNS', COMPILE_AFTER_RUNS);
  try {
    for (const runs of [1, 0]) {
      env().set('COMPILE_AFTER_RUNS', runs);
      dispose(await subject.runAsync(inputs));
    }
    return shapes.some((shape) => shape.includes(-1, 1));
  } finally {
    env().set('COMPILE_AFTER_RUNS', wait);
    dispose(inputs);
    subject.dispose();
  }
}

/** What a model gains by, or everything where that cannot be told. */
export async function gainsOf(location: string, artifacts: ModelArtifacts): Promise<Gains> {
  const all = {shortcuts: Object.keys(available), passes: Object.keys(optional), drafts: true};
  if (!(await setBackend('wasm'))) return all;
  const taken = new Set<string>();
  const shortcuts = Object.entries(available).map(([name, each]) => watching(each, () => taken.add(name)));
  const passes = Object.entries(optional).map(([name, each]) => [
    name,
    watchingPass(each, () => taken.add(name)),
  ]);
  const wasm = backend() as WasmBackend;
  const {settingsFor} = wasm;
  const settings = {...wasm.settings, shortcuts};
  // A bundle runs wasm, whatever this process would choose.
  wasm.settingsFor = (): Settings => settings;
  usePasses(pipelineOf(Object.fromEntries(passes)));
  let isDeep = false;
  registerDrafter((...given) => {
    const drafter = drafterOf(...given);
    isDeep ||= Boolean(drafter?.isDeep);
    drafter?.dispose();
    return undefined;
  });
  try {
    const isFree = await rehearse(location, artifacts);
    return {
      shortcuts: all.shortcuts.filter((name) => taken.has(name) || (isFree && !BY_WEIGHTS.includes(name))),
      passes: all.passes.filter((name) => taken.has(name)),
      drafts: isFree && isDeep,
    };
  } catch {
    // It may have ops or layers that the program registers, or need other lengths.
    return all;
  } finally {
    wasm.settingsFor = settingsFor;
    usePasses(pipelineOf(optional));
    registerDrafter(drafterOf);
  }
}
