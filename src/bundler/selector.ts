import * as classes from '../layers/classes.js';
import {classNamesFor} from '../layers/weights/identifiers.js';
import type {Branch} from './branches.js';
import {installedLibrary} from './installation.js';
import type {Library} from './library/library.js';
import {
  BACKENDS,
  CLASSES,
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

const TRAINING_METHODS = ['compile', 'fit', 'fitDataset', 'trainOnBatch', 'evaluate', 'evaluateDataset'];

const LISTS = new Set([
  CLASSES,
  EXECUTORS,
  GRADIENTS,
  METHODS,
  PASSES,
  SHORTCUTS,
  ...BACKENDS.map(kernelListOf),
]);

/** Names from outside, which may hold anything. */
function quoted(names: string[]): string {
  return names
    .map((name) => JSON.stringify(name))
    .sort()
    .join(', ');
}

/** Finds the members of the lists that a program needs. Each backend needs its own, as composites differ. */
export class Selector {
  readonly reach: Reach;
  readonly dropped = new Set<Piece>();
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
    const hasLayers = this.reach.touches('layers/');
    const trains = hasLayers && (wishes.gradients || this.callsAny(...TRAINING_METHODS));
    if (this.decide('layers', hasLayers, trains ? undefined : 'enableTraining')) this.addClasses();
    this.decide('defaults', trains || this.readsDefaults());
    const differentiates = wishes.gradients || this.reach.has('core/tape.js', 'Tape');
    if (this.decide('gradients', differentiates)) this.addGradients();
    if (this.decide('compiler', this.reach.touches('compiler/compile'))) this.addPasses();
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

  /** Makes an entry register what it does, or nothing. It does not call the function `except`. */
  private decide(name: string, isActive: boolean, except?: string): boolean {
    const file = `entries/${name}.js`;
    for (const effect of this.library.module(file).effects) {
      if (!isActive || effect.references.some((reference) => reference.name === except))
        this.dropped.add(effect);
      else this.reach.add(effect, `the entry ${file}`);
    }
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
    if (unknown.length > 0) this.problems.push(`There are no kernels ${quoted(unknown)}.`);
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
        this.problems.push(`${location} has ops that are not supported: ${quoted(unsupported)}.`);
      }
    }
  }

  /** Registers the classes that the models, the program or its layers name, and those that are there anyway. */
  private addClasses(): void {
    const {reach, library, usage} = this;
    const all = library.exportNames(CLASSES);
    const models = this.wishes.models.filter((model) => model.classes);
    if (models.length === 0 && this.callsAny('loadLayersModel', 'modelFromJSON')) {
      for (const name of all) this.take(CLASSES, name, `the class ${name}, as no layers model was given`);
    }
    for (const {location, classes: {exports = [], unknown = []} = {}} of models) {
      for (const name of exports) this.take(CLASSES, name, `the class ${name} in ${location}`);
      const unsupported = unknown.filter((name) => !this.isUsersOwn('registerClass', name));
      if (unsupported.length > 0)
        this.problems.push(`${location} has classes that are not supported: ${quoted(unsupported)}.`);
    }
    for (let size = 0; size < reach.causes.size;) {
      size = reach.causes.size;
      const own = [...reach.causes.keys()].filter(({file}) => file.startsWith('layers/kinds/'));
      const named = new Set(
        [...usage.strings, ...own.flatMap(({strings}) => [...strings])].flatMap(classNamesFor),
      );
      for (const [name, {className}] of Object.entries(classes)) {
        const isReached = reach.causes.has(library.findExport(CLASSES, name) as Piece);
        if (isReached || named.has(className)) this.take(CLASSES, name, `the name '${className}'`);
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
    const isOpen = models.length === 0 || this.callsAny('layers', ...TRAINING_METHODS);
    const mayMultiply =
      this.multiplies || (isOpen && ['graph/', 'layers/'].some((folder) => this.reach.touches(folder)));
    for (const name of this.library.exportNames(SHORTCUTS)) {
      const isTaken = mayMultiply || models.some(({shortcuts}) => shortcuts.includes(name));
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
    return this.callsAny('env', 'ENV', 'serialization') || this.reach.touches('core/settings');
  }
}
