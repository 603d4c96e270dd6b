// Decides which kernels, gradients, executors and the like a program needs.
import {fail} from '../core/errors.js';
import {type Branch, BRANCHES} from './branches.js';
import {installedLibrary} from './installation.js';
import {BACKENDS, configFinder, EXECUTORS, GRADIENTS} from './library/lists.js';
import type {Piece} from './library/pieces.js';
import {Selector, type Wishes} from './selector.js';
import {isWholeEntry, type Usage} from './usage.js';

export interface Selection {
  backends: string[];
  /** Set where the program hands on the library as one object, so that nothing but backends can be left out. */
  isWhole: boolean;
  /** The statements of entries that register what this bundle does without. */
  dropped: Set<Piece>;
  /** The branches that become errors. */
  cut: Branch[];
  /** For each list and each namespace that is used, the members that are. */
  members: Map<string, Set<string>>;
  /** For each entry that a bundler will keep as one object, the exports that nothing reads. They become undefined. */
  blanked: Map<string, string[]>;
  /** For each kernel, the chain of code that needs it. */
  kernels: Map<string, string[]>;
  ops: string[];
  gradients: string[];
}

function chooseBackends(usage: Usage, isWhole: boolean, wished: string[] = []): string[] {
  const unknown = wished.find((name) => !BACKENDS.includes(name));
  if (unknown !== undefined)
    fail(`a bundle cannot hold the backend '${unknown}'. Choose from ${BACKENDS.join(', ')}.`);
  if (wished.length > 0) return BACKENDS.filter((name) => wished.includes(name));
  const switches =
    usage.uses.some(({path}) => path.includes('setBackend')) || usage.properties.has('setBackend');
  const {entries, specifiers} = usage;
  // A program that imports all of TensorFlow.js expects the backends that come with it.
  const bundled = specifiers.has('@tensorflow/tfjs') ? ['cpu', 'webgl'] : [];
  const imported = BACKENDS.filter(
    (name) =>
      bundled.includes(name) ||
      entries.has(`entries/backend-${name}.js`) ||
      specifiers.has(`@tensorflow/tfjs-backend-${name}`),
  );
  const hasDefault =
    entries.has('entries/index.js') || entries.has('entries/compat.js') || imported.length === 0;
  return BACKENDS.filter(
    (name) =>
      imported.includes(name) ||
      (hasDefault && (isWhole || name === 'wasm' || (switches && usage.strings.has(name)))),
  );
}

function unreadExports({uses, objects}: Usage): Map<string, string[]> {
  const library = installedLibrary();
  // One entry may take its exports from another, so a name that any of them is asked for stays in all.
  const read = new Set(
    uses.flatMap(({entry, path}) => (path.length > 0 ? path.slice(0, 2) : library.exportNames(entry))),
  );
  return new Map(
    [...objects].map((entry) => [entry, library.exportNames(entry).filter((name) => !read.has(name))]),
  );
}

/** Works out what a bundle must hold. If it cannot work, the error lists every reason. */
export function select(usage: Usage, wishes: Wishes): Selection {
  const isWhole = usage.uses.some(
    (use) => isWholeEntry(use) && /^entries\/(index|core|compat)\.js$/.test(use.entry),
  );
  const backends = chooseBackends(usage, isWhole, wishes.backends);
  const cut = BRANCHES.filter(({isNeeded}) => !isWhole && !isNeeded(usage, wishes.models));
  const members = new Map<string, Set<string>>();
  const kernels = new Map<string, string[]>();
  const problems = new Set<string>();
  let dropped = new Set<Piece>();
  for (const backend of backends) {
    const selector = new Selector(usage, wishes, cut);
    const {reach} = selector;
    selector.addBackend(backend);
    for (const problem of selector.problems) problems.add(problem);
    for (const [file, names] of reach.members)
      members.set(file, new Set([...(members.get(file) ?? []), ...names]));
    for (const [kernel, contract] of reach.kernels)
      if (!kernels.has(kernel)) kernels.set(kernel, reach.explain(contract));
    if (!isWhole) ({dropped} = selector);
  }
  if (problems.size > 0) fail([...problems].join('\n'));
  for (const name of BACKENDS.filter((other) => !backends.includes(other))) {
    for (const effect of installedLibrary().module(`entries/backend-${name}.js`).effects) dropped.add(effect);
  }
  const find = configFinder(installedLibrary(), GRADIENTS);
  return {
    backends,
    isWhole,
    dropped,
    cut,
    blanked: isWhole ? new Map() : unreadExports(usage),
    members: isWhole ? new Map() : members,
    kernels,
    ops: [...(members.get(EXECUTORS) ?? [])].sort(),
    gradients: [...kernels.keys()].filter((kernel) => members.get(GRADIENTS)?.has(find(kernel) ?? '')).sort(),
  };
}
