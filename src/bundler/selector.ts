import {qualifiedOp} from '../graph/graph.js';
import {classNamesFor} from '../layers/weights/identifiers.js';
import {type Loading, modelsIn} from './formats.js';
import {exportNames, installed} from './installation.js';
import type {Manifest} from './manifest.js';
import type {ModelOutline} from './models.js';
import {type Cause, Reach} from './reach.js';
import type {Usage} from './usage.js';

export interface Wishes {
  models: ModelOutline[];
  /** Without these, wasm and any backend that the program names. */
  backends?: string[];
  /** Kernels to hold whether or not the code shows them. */
  kernels?: string[];
  /** Holds gradients whether or not the code takes any. */
  gradients?: boolean;
  /** Set where the bundle has no chunks, so that nothing in it can be loaded on demand. */
  isOneFile?: boolean;
}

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
  'warmUp',
];

const TRAINING_METHODS = ['compile', 'fit', 'fitDataset', 'trainOnBatch', 'evaluate', 'evaluateDataset'];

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
  readonly dropped = new Set<number>();
  readonly problems: string[] = [];
  /** Whether the program has matrix products or convolutions beside those of its graph models. */
  private readonly multiplies: boolean;
  private readonly manifest: Manifest = installed();

  constructor(
    private readonly usage: Usage,
    private readonly wishes: Wishes,
    cut: string[],
    formats: Map<string, Loading>,
  ) {
    const {lists, backends} = this.manifest;
    const kernelLists = Object.values(backends).map(({list}) => list);
    const executorLists = Object.values(this.manifest.formats).flatMap(({domains}) => Object.values(domains));
    this.reach = new Reach(this.manifest, {
      lists: [...Object.values(lists), ...kernelLists, ...executorLists],
      cut,
    });
    this.addProgram();
    this.multiplies = ['Conv2D', 'FusedConv2D', 'BatchMatMul', '_FusedMatMul'].some((name) =>
      this.reach.kernels.has(name),
    );
    const hasGraphs = this.decide('graph', this.reach.touches('graphModels'));
    const layerOps = wishes.models.flatMap(({classes}) => classes?.ops ?? []);
    this.decide('tensorflow', layerOps.length > 0 || (hasGraphs && formats.has('tensorflow')));
    const tensorFlowOps = this.manifest.formats.tensorflow.domains[''];
    for (const op of layerOps) {
      if (exportNames(tensorFlowOps).includes(op))
        this.reach.add(tensorFlowOps, `the TF op ${op} in a layers model`, [op]);
      else this.problems.push(`A layers model has the op '${op}', which is not supported.`);
    }
    for (const format of hasGraphs ? formats.keys() : []) {
      if (this.membersOf('fileFormats').includes(format)) this.take('fileFormats', format, 'graph models');
      this.addExecutors(format);
    }
    const isAnyGraph = hasGraphs && !wishes.models.some(({graph}) => graph);
    this.decide('drafts', isAnyGraph || wishes.models.some(({graph, drafts}) => graph && drafts));
    this.decide('background', this.callsAny('executeAsync', 'predictAsync', 'warmUp', 'InferenceSession'));
    const hasLayers = this.reach.touches('layers');
    const trains = hasLayers && (wishes.gradients || this.callsAny(...TRAINING_METHODS));
    this.decide('training', trains);
    if (this.decide('layers', hasLayers)) this.addClasses();
    this.decide('defaults', trains || this.readsDefaults());
    const differentiates = wishes.gradients || this.reach.touches('tape');
    if (this.decide('gradients', differentiates)) this.addGradients();
    if (this.decide('compiler', this.reach.touches('compiler'))) this.addPasses(isAnyGraph);
  }

  /** Adds a backend's kernels, and those that they run in turn. */
  addBackend(backend: string): void {
    const {list, members} = this.manifest.backends[backend];
    const missing: string[] = [];
    this.decide(backend, true);
    if (backend === 'wasm') this.addShortcuts();
    for (const [kernel, contract] of this.reach.kernels) {
      if (members[kernel]) this.reach.add(list, contract, [members[kernel]]);
      else missing.push(kernel);
    }
    const lacking = missing.filter((kernel) => !this.isUsersOwn('registerKernel', kernel));
    if (lacking.length > 0)
      this.problems.push(`The backend '${backend}' lacks the kernels ${lacking.sort().join(', ')}.`);
  }

  private take(list: keyof Manifest['lists'], member: string, cause: Cause): void {
    this.reach.add(this.manifest.lists[list], cause, [member]);
  }

  private membersOf(list: keyof Manifest['lists']): string[] {
    return exportNames(this.manifest.lists[list]);
  }

  /** Keeps the statements that register a part, or drops them. */
  private decide(part: string, isActive: boolean): boolean {
    for (const statement of this.manifest.registrations[part]) {
      if (isActive) this.reach.add(statement, `the registration of '${part}'`);
      else this.dropped.add(statement);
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
    const {manifest, reach, usage} = this;
    reach.add(manifest.landmarks.tensor[0], 'the methods of every tensor');
    reach.mention([...ALWAYS_CALLED, ...usage.properties]);
    for (const {entry, path} of usage.uses)
      reach.add(entry, `${path.join('.') || entry} in the program`, path);
    const methods = this.membersOf('methods').filter((name) => usage.properties.has(name));
    if (this.decide('chain', methods.length > 0))
      for (const name of methods) this.take('methods', name, `.${name} in the program`);

    const wished = this.wishes.kernels ?? [];
    const named = this.callsAny('runKernel', 'getKernel')
      ? [...usage.strings, ...usage.uses.map(({path}) => path[0])]
      : [];
    if (wished.length + named.length === 0) return;
    const contracts = new Map(manifest.pieces.map(({kernel}, piece) => [kernel, piece]));
    for (const [kernel, contract] of contracts) {
      if (kernel && named.includes(kernel)) reach.add(contract, `the name '${kernel}' in the program`);
      if (kernel && wished.includes(kernel)) reach.add(contract, 'the list of kernels');
    }
    const unknown = wished.filter((name) => !contracts.has(name));
    if (unknown.length > 0) this.problems.push(`There are no kernels ${quoted(unknown)}.`);
  }

  private addExecutors(format: string): void {
    const executors = new Map(
      Object.entries(this.manifest.formats[format].domains).flatMap(([domain, list]) =>
        exportNames(list).map((op) => [qualifiedOp({domain, op}), {list, op}]),
      ),
    );
    const take = (name: string, reason: string): void => {
      const {list, op} = executors.get(name) ?? {};
      if (list && op) this.reach.add(list, `the ${op === name ? 'TF op' : 'op'} ${name}${reason}`, [op]);
    };
    const models = modelsIn(format, this.wishes.models);
    if (models.length === 0) for (const name of executors.keys()) take(name, ', as no such model was given');
    for (const {location, graph} of models) {
      const ops = [...new Set(graph?.ops)].filter((op) => op !== 'Const' && op !== 'Placeholder');
      for (const op of ops.sort()) take(op, ` in ${location}`);
      const unsupported = ops.filter((op) => !executors.has(op) && !this.isUsersOwn('registerOp', op));
      if (unsupported.length > 0)
        this.problems.push(`${location} has ops that are not supported: ${quoted(unsupported)}.`);
    }
  }

  /** Registers the classes that the models, the program or its layers name, and those that are there anyway. */
  private addClasses(): void {
    const {reach, manifest, usage} = this;
    const all = this.membersOf('classes');
    const models = this.wishes.models.filter((model) => model.classes);
    if (models.length === 0 && this.callsAny('loadLayersModel', 'modelFromJSON')) {
      for (const name of all) this.take('classes', name, `the class ${name}, as no layers model was given`);
    }
    for (const {location, classes: {exports = [], unknown = []} = {}} of models) {
      for (const name of exports) this.take('classes', name, `the class ${name} in ${location}`);
      const unsupported = unknown.filter((name) => !this.isUsersOwn('registerClass', name));
      if (unsupported.length > 0)
        this.problems.push(`${location} has classes that are not supported: ${quoted(unsupported)}.`);
    }
    for (let size = 0; size < reach.causes.size;) {
      size = reach.causes.size;
      const own = [...reach.causes.keys()].flatMap((piece) => manifest.pieces[piece].strings ?? []);
      const named = new Set([...new Set([...usage.strings, ...own])].flatMap(classNamesFor));
      for (const [className, member] of Object.entries(manifest.classes)) {
        const isReached = reach.causes.has(manifest.namespaces[manifest.lists.classes][member] as number);
        if (isReached || named.has(className)) this.take('classes', member, `the name '${className}'`);
      }
    }
  }

  private addGradients(): void {
    const {gradients} = this.manifest;
    // A map visits what is added while it is iterated, so this goes on until gradients add no more kernels.
    for (const [kernel, contract] of this.reach.kernels)
      if (gradients[kernel]) this.take('gradients', gradients[kernel], contract);
  }

  private addShortcuts(): void {
    const {models} = this.wishes;
    const isOpen = models.length === 0 || this.callsAny('layers', ...TRAINING_METHODS);
    const mayMultiply =
      this.multiplies || (isOpen && (this.reach.touches('graphModels') || this.reach.touches('layers')));
    for (const name of this.membersOf('shortcuts')) {
      const isTaken = mayMultiply || models.some(({shortcuts}) => shortcuts.includes(name));
      if (isTaken) this.take('shortcuts', name, 'the wasm backend');
    }
  }

  private addPasses(isAnyGraph: boolean): void {
    for (const pass of this.membersOf('passes')) {
      // A pass that finds a kernel brings that kernel too, which few programs would gain by.
      const mayFind =
        isAnyGraph || this.callsAny('jit') || this.wishes.models.some(({passes}) => passes.includes(pass));
      if (pass.startsWith('find') && !mayFind) continue;
      const isSetOff = this.manifest.passTriggers[pass]?.some((kernel) => this.reach.kernels.has(kernel));
      if (isSetOff ?? true) this.take('passes', pass, 'the compiler');
    }
  }

  /** Says whether the program may read TensorFlow.js's flags, or look up an optimizer by the name of its class. */
  private readsDefaults(): boolean {
    return this.callsAny('env', 'ENV', 'serialization') || this.reach.touches('settings');
  }
}
