// Decides which kernels, gradients, executors and the like a program needs.
import {fail} from '../core/errors.js';
import {qualifiedOp} from '../graph/graph.js';
import {BRANCHES} from './branches.js';
import {chooseFormats, type Loading} from './formats.js';
import {exportNames, installed} from './installation.js';
import {Selector, type Wishes} from './selector.js';
import {isWholeEntry, type Usage} from './usage.js';

export interface Selection {
  backends: string[];
  /** The formats of graph models that it opens. */
  formats: Map<string, Loading>;
  /** Set where the program hands on the library as one object, so that nothing but backends and formats can be left out. */
  isWhole: boolean;
  /** The statements of entries that register what this bundle does without. */
  dropped: Set<number>;
  /** The branches that become errors. */
  cut: string[];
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
  const all = Object.keys(installed().backends);
  const unknown = wished.find((name) => !all.includes(name));
  if (unknown !== undefined)
    fail(`a bundle cannot hold the backend '${unknown}'. Choose from ${all.join(', ')}.`);
  if (wished.length > 0) return all.filter((name) => wished.includes(name));
  const {specifiers} = usage;
  const imports = (path: string): boolean => usage.entries.has(installed().entries[path]);
  const switches =
    usage.uses.some(({path}) => path.includes('setBackend')) || usage.properties.has('setBackend');
  // ONNX Runtime's provider 'cpu' is wasm.
  const providers = imports('tenonjs/onnxruntime') ? ['webgl', 'webgpu'] : [];
  // A program that imports all of TensorFlow.js expects the backends that come with it.
  const bundled = specifiers.has('@tensorflow/tfjs') ? ['cpu', 'webgl'] : [];
  const imported = all.filter(
    (name) =>
      bundled.includes(name) ||
      imports(`tenonjs/backend/${name}`) ||
      specifiers.has(`@tensorflow/tfjs-backend-${name}`),
  );
  const hasDefault = imports('tenonjs') || imports('tenonjs/compat') || imported.length === 0;
  return all.filter(
    (name) =>
      imported.includes(name) ||
      (hasDefault &&
        (isWhole || name === 'wasm' || ((switches || providers.includes(name)) && usage.strings.has(name)))),
  );
}

function unreadExports({uses, objects}: Usage): Map<string, string[]> {
  // One entry may take its exports from another, so a name that any of them is asked for stays in all.
  const read = new Set(
    uses.flatMap(({entry, path}) => (path.length > 0 ? path.slice(0, 2) : exportNames(entry))),
  );
  return new Map([...objects].map((entry) => [entry, exportNames(entry).filter((name) => !read.has(name))]));
}

/** Works out what a bundle must hold. If it cannot work, the error lists every reason. */
export function select(usage: Usage, wishes: Wishes): Selection {
  const manifest = installed();
  const wholes = ['tenonjs', 'tenonjs/core', 'tenonjs/compat'].map((path) => manifest.entries[path]);
  const isWhole = usage.uses.some((use) => isWholeEntry(use) && wholes.includes(use.entry));
  const backends = chooseBackends(usage, isWhole, wishes.backends);
  const cut = Object.keys(BRANCHES).filter(
    (name) => !isWhole && !BRANCHES[name].isNeeded(usage, wishes.models),
  );
  const formats = chooseFormats(usage, wishes.models, wishes.isOneFile);
  if (isWhole) formats.set('tensorflow', 'at once');
  const members = new Map<string, Set<string>>();
  const kernels = new Map<string, string[]>();
  const problems = new Set<string>();
  let dropped = new Set<number>();
  let untaken = isWhole ? [] : Object.entries(BRANCHES);
  for (const backend of backends) {
    const selector = new Selector(usage, wishes, cut, formats);
    const {reach} = selector;
    selector.addBackend(backend);
    untaken = untaken.filter(([, {takenBy}]) => takenBy && !reach.touches(takenBy));
    for (const problem of selector.problems) problems.add(problem);
    for (const [file, names] of reach.members)
      members.set(file, new Set([...(members.get(file) ?? []), ...names]));
    for (const [kernel, contract] of reach.kernels)
      if (!kernels.has(kernel)) kernels.set(kernel, reach.explain(contract));
    if (!isWhole) ({dropped} = selector);
  }
  if (problems.size > 0) fail([...problems].join('\n'));
  for (const name of Object.keys(manifest.backends))
    if (!backends.includes(name))
      for (const statement of manifest.registrations[name]) dropped.add(statement);
  const ops = Object.values(manifest.formats)
    .flatMap(({domains}) => Object.entries(domains))
    .flatMap(([domain, list]) => [...(members.get(list) ?? [])].map((op) => qualifiedOp({domain, op})));
  const gradients = members.get(manifest.lists.gradients);
  return {
    backends,
    formats,
    isWhole,
    dropped,
    cut: [...cut, ...untaken.map(([name]) => name)],
    blanked: isWhole ? new Map() : unreadExports(usage),
    members: isWhole ? new Map([[manifest.lists.fileFormats, new Set(formats.keys())]]) : members,
    kernels,
    ops: ops.sort(),
    gradients: [...kernels.keys()].filter((kernel) => gradients?.has(manifest.gradients[kernel])).sort(),
  };
}
