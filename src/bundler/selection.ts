// Decides which kernels, gradients, executors and the like a program needs.
import {fail} from '../core/errors.js';
import {type Branch, BRANCHES} from './branches.js';
import {installedLibrary} from './installation.js';
import type {Library} from './library/library.js';
import {
  BACKENDS,
  configFinder,
  EXECUTORS,
  GRADIENTS,
  kernelListOf,
  METHODS,
  PASSES,
  SHORTCUTS,
} from './library/lists.js';
import type {Piece} from './library/pieces.js';
import {Reach} from './library/reach.js';
import type {ModelOutline} from './models.js';
import type {Usage} from './usage.js';

export interface Wishes {
  models: ModelOutline[];
  /** Without these, wasm and any backend that the program names. */
  backends?: string[];
  /** Kernels to hold whether or not the code shows them. */
  kernels?: string[];
  /** Holds gradients whether or not the code takes any. */
  gradients?: boolean;
}

export interface Selection {
  backends: string[];
  /** Set where the program hands on the library as one object, so that nothing but backends can be left out. */
  isWhole: boolean;
  /** The entries that register nothing in this bundle. */
  inert: Set<string>;
  /** The branches that become errors. */
  cut: Branch[];
  /** For each list and each namespace that is used, the members that are. */
  members: Map<string, Set<string>>;
  /** For each kernel, the chain of code that needs it. */
  kernels: Map<string, string[]>;
  ops: string[];
  gradients: string[];
}

/** The kernels, any of which sets off each optional pass. */
const PASS_TRIGGERS: Record<string, string[]> = {
  foldAffine: ['Multiply', 'Sub', 'RealDiv', 'FusedBatchNorm'],
  foldDilation: ['BatchToSpaceND'],
  foldPadding: ['PadV2'],
  gateWeights: ['Multiply'],
  resizeLast: ['ResizeBilinear', 'ResizeNearestNeighbor'],
  sinkTransposes: ['Transpose'],
};

/** The methods that every tensor has and that run kernels, and those that run a model. */
const ALWAYS_CALLED = [
  'clone',
  'cast',
  'reshape',
  'predict',
  'predictOnBatch',
  'predictAsync',
  'execute',
  'executeAsync',
];

const LISTS = new Set([EXECUTORS, GRADIENTS, METHODS, PASSES, SHORTCUTS, ...BACKENDS.map(kernelListOf)]);

function chooseBackends(usage: Usage, isWhole: boolean, wished: string[] = []): string[] {
  const unknown = wished.find((name) => !BACKENDS.includes(name));
  if (unknown !== undefined)
    fail(`a bundle cannot hold the backend '${unknown}'. Choose from ${BACKENDS.join(', ')}.`);
  if (wished.length > 0) return BACKENDS.filter((name) => wished.includes(name));
  const switches =
    usage.uses.some(({path}) => path.includes('setBackend')) || usage.properties.has('setBackend');
  const imported = BACKENDS.filter((name) => usage.entries.has(`entries/backend-${name}.js`));
  const hasDefault = usage.entries.has('entries/index.js') || imported.length === 0;
  return BACKENDS.filter(
    (name) =>
      imported.includes(name) ||
      (hasDefault && (isWhole || name === 'wasm' || (switches && usage.strings.has(name)))),
  );
}

/** Finds the members of the lists that a program needs. Each backend needs its own, as composites differ. */
class Selector {
  readonly reach: Reach;
  readonly inert = new Set<string>();
  readonly problems: string[] = [];
  /** Whether the program has matrix products or convolutions beside those of its graph models. */
  private readonly multiplies: boolean;
  private readonly library: Library = installedLibrary();

  constructor(
    private readonly usage: Usage,
    private readonly wishes: Wishes,
    cut: Branch[],
  ) {
    this.reach = new Reach(this.library, {
      isList: (file) => LISTS.has(file),
      isCut: (file, name) => cut.some((branch) => branch.name === name && branch.files.includes(file)),
    });
    this.addProgram();
    this.multiplies = ['Conv2D', 'FusedConv2D', 'BatchMatMul', '_FusedMatMul'].some((name) =>
      this.reach.kernels.has(name),
    );
    if (this.decide('graph', this.reach.touches('graph/graph-model'))) this.addExecutors();
    const differentiates = wishes.gradients || this.reach.has('core/tape.js', 'Tape');
    if (this.decide('gradients', differentiates)) this.addGradients();
    if (this.decide('compiler', this.reach.touches('compiler/compile'))) this.addPasses();
    this.decide('defaults', this.readsDefaults());
  }

  /** Adds a backend's kernels, and those that they run in turn. */
  addBackend(backend: string): void {
    const list = kernelListOf(backend);
    const find = configFinder(this.library, list);
    const missing: string[] = [];
    this.decide(`backend-${backend}`, true);
    if (backend === 'wasm') this.addShortcuts();
    for (const [kernel, contract] of this.reach.kernels) {
      const config = find(kernel);
      if (config) this.take(list, config, contract);
      else missing.push(kernel);
    }
    const lacking = missing.filter((kernel) => !this.isUsersOwn('registerKernel', kernel));
    if (lacking.length > 0)
      this.problems.push(`The backend '${backend}' lacks the kernels ${lacking.sort().join(', ')}.`);
  }

  private take(list: string, member: string, cause: Piece | string): void {
    this.reach.add({namespace: list}, cause, [member]);
  }

  /** Makes an entry register what it does, or nothing. */
  private decide(name: string, isActive: boolean): boolean {
    const file = `entries/${name}.js`;
    if (!isActive) this.inert.add(file);
    else for (const effect of this.library.module(file).effects) this.reach.add(effect, `the entry ${file}`);
    return isActive;
  }

  private callsAny(...names: string[]): boolean {
    return names.some(
      (name) => this.usage.properties.has(name) || this.usage.uses.some(({path}) => path.includes(name)),
    );
  }

  private isUsersOwn(register: string, name: string): boolean {
    return this.callsAny(register) && this.usage.strings.has(name);
  }

  private addProgram(): void {
    const {library, reach, usage} = this;
    reach.add(library.findExport('core/tensor.js', 'Tensor'), 'the methods of every tensor');
    reach.mention([...ALWAYS_CALLED, ...usage.properties]);
    for (const {entry, path} of usage.uses)
      reach.add({namespace: entry}, `${path.join('.') || entry} in the program`, path);
    const methods = library.exportNames(METHODS).filter((name) => usage.properties.has(name));
    if (this.decide('chain', methods.length > 0))
      for (const name of methods) this.take(METHODS, name, `.${name} in the program`);

    const wished = this.wishes.kernels ?? [];
    const named = this.callsAny('runKernel', 'getKernel')
      ? [...usage.strings, ...usage.uses.map(({path}) => path[0])]
      : [];
    if (wished.length + named.length === 0) return;
    const everything = new Reach(library);
    everything.add({namespace: kernelListOf('cpu')}, '');
    for (const name of named) reach.add(everything.kernels.get(name), `the name '${name}' in the program`);
    for (const name of wished) reach.add(everything.kernels.get(name), 'the list of kernels');
    const unknown = wished.filter((name) => !everything.kernels.has(name));
    if (unknown.length > 0)
      this.problems.push(`There are no kernels ${unknown.map((name) => JSON.stringify(name)).join(', ')}.`);
  }

  private addExecutors(): void {
    const supported = this.library.exportNames(EXECUTORS);
    const graphs = this.wishes.models.filter(({nodes}) => nodes);
    if (graphs.length === 0)
      for (const op of supported) this.take(EXECUTORS, op, `the TF op ${op}, as no graph model was given`);
    for (const {location, nodes = []} of graphs) {
      const ops = new Set(
        nodes.map((node) => `${node?.op}`).filter((op) => op !== 'Const' && op !== 'Placeholder'),
      );
      const unsupported = [...ops].filter(
        (op) => !supported.includes(op) && !this.isUsersOwn('registerOp', op),
      );
      for (const op of supported) if (ops.has(op)) this.take(EXECUTORS, op, `the TF op ${op} in ${location}`);
      if (unsupported.length > 0) {
        this.problems.push(
          `${location} has ops that are not supported: ${unsupported
            .sort()
            .map((op) => JSON.stringify(op))
            .join(', ')}.`,
        );
      }
    }
  }

  private addGradients(): void {
    const find = configFinder(this.library, GRADIENTS);
    // A map visits what is added while it is iterated, so this goes on until gradients add no more kernels.
    for (const [kernel, contract] of this.reach.kernels) {
      const config = find(kernel);
      if (config) this.take(GRADIENTS, config, contract);
    }
  }

  private addShortcuts(): void {
    const {models} = this.wishes;
    const loadsAny = models.length === 0 && this.reach.touches('graph/graph-model');
    for (const name of this.library.exportNames(SHORTCUTS)) {
      const isTaken = this.multiplies || loadsAny || models.some(({shortcuts}) => shortcuts.includes(name));
      if (isTaken) this.take(SHORTCUTS, name, 'the wasm backend');
    }
  }

  private addPasses(): void {
    const passes = this.library.exportNames(PASSES);
    for (const name of passes.filter(
      (pass) => PASS_TRIGGERS[pass]?.some((kernel) => this.reach.kernels.has(kernel)) ?? true,
    )) {
      this.take(PASSES, name, 'the compiler');
    }
  }

  /** Says whether the program may read TensorFlow.js's flags, or look up an optimizer by the name of its class. */
  private readsDefaults(): boolean {
    const files = ['core/settings', 'core/debugging', 'core/serializable'];
    return this.callsAny('env', 'ENV') || files.some((file) => this.reach.touches(file));
  }
}

/** Works out what a bundle must hold. If it cannot work, the error lists every reason. */
export function select(usage: Usage, wishes: Wishes): Selection {
  const isWhole = usage.uses.some(
    ({entry, path}) => path.length === 0 && /^entries\/(index|core)\.js$/.test(entry),
  );
  const backends = chooseBackends(usage, isWhole, wishes.backends);
  const cut = BRANCHES.filter(({isNeeded}) => !isWhole && !isNeeded(usage, wishes.models));
  const members = new Map<string, Set<string>>();
  const kernels = new Map<string, string[]>();
  const problems = new Set<string>();
  let inert = new Set<string>();
  for (const backend of backends) {
    const selector = new Selector(usage, wishes, cut);
    const {reach} = selector;
    selector.addBackend(backend);
    for (const problem of selector.problems) problems.add(problem);
    for (const [file, names] of reach.members)
      members.set(file, new Set([...(members.get(file) ?? []), ...names]));
    for (const [kernel, contract] of reach.kernels)
      if (!kernels.has(kernel)) kernels.set(kernel, reach.explain(contract));
    if (!isWhole) ({inert} = selector);
  }
  if (problems.size > 0) fail([...problems].join('\n'));
  for (const name of BACKENDS) if (!backends.includes(name)) inert.add(`entries/backend-${name}.js`);
  const find = configFinder(installedLibrary(), GRADIENTS);
  return {
    backends,
    isWhole,
    inert,
    cut,
    members: isWhole ? new Map() : members,
    kernels,
    ops: [...(members.get(EXECUTORS) ?? [])].sort(),
    gradients: [...kernels.keys()].filter((kernel) => members.get(GRADIENTS)?.has(find(kernel) ?? '')).sort(),
  };
}
