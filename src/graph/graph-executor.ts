import {BoundedCache} from '../core/bounded-cache.js';
import {fail} from '../core/errors.js';
import {flag} from '../core/flags.js';
import {keep} from '../core/scopes.js';
import {copyIfForeign, isAnyTensor, Tensor} from '../core/tensor.js';
import type {NamedTensorMap} from '../core/types.js';
import {type Context, type Outputs, registry, type Run, type Task} from './executor.js';
import type {Edge, Graph, Port} from './graph.js';
import {disposeAll, runPlan} from './interpreter.js';
import {after, makePlan, type Plan} from './plan.js';
import {checkInput, resolveName} from './ports.js';

export type ModelInputs = Tensor | Tensor[] | NamedTensorMap;

/** How many choices of inputs and outputs a model keeps plans for. */
const MAX_PLANS = 16;

/** Runs one graph, from and to the nodes that a caller names. */
export class GraphExecutor {
  readonly graph: Graph;
  readonly inputs: Port[];
  readonly outputs: Port[];
  /** Every node's outputs in the last run, under the flag `KEEP_INTERMEDIATE_TENSORS`. */
  intermediates: Record<string, Tensor[]> = {};
  /** Sees each node's outputs, for which runs are interpreted. */
  observe?: Run['observe'];
  private readonly plans = new BoundedCache<string, Plan>(MAX_PLANS, (plan) => plan.dispose?.());
  private version = registry.version;
  private initializer?: GraphExecutor;
  /** The handles that the initializer has made, in the order of its outputs. */
  private captured?: Outputs;
  private isDisposed = false;

  constructor(
    readonly context: Context,
    position = 0,
  ) {
    const {nodes, inputs, outputs} = (this.graph = context.graphs[position]);
    this.inputs = inputs;
    this.outputs = outputs;
    if (context.graphs[position + 1]) this.initializer = new GraphExecutor(context, position + 1);
    // Planning finds cycles and missing weights, which are faults of the file. With no outputs, all is a cycle.
    this.plan(this.inputs, this.outputs.length > 0 ? this.outputs : Object.values(nodes).map(after));
  }

  /** The plan between these edges. The least recently used one makes room for it. */
  plan(feeds: Edge[], fetches: Edge[]): Plan {
    if (this.version !== registry.version) this.dropPlans();
    this.version = registry.version;
    const key = JSON.stringify(
      [feeds, fetches].map((edges) => edges.map(({node, index}) => node.name + ':' + index)),
    );
    return this.plans.obtain(key, () => makePlan(this.context, feeds, fetches));
  }

  private dropPlans(): void {
    this.plans.clear();
    for (const plan of this.context.compiled) plan.dispose?.();
  }

  /** The edges that a caller's tensors stand for, each with its tensor. */
  private feedsOf(inputs: ModelInputs): [Edge, Tensor][] {
    const ports = this.inputs.filter(({resourceId}) => resourceId == null);
    if (!isAnyTensor(inputs) && !Array.isArray(inputs)) {
      // In any order they take the same plan.
      const placeOf = ([{node}]: [Edge, Tensor]): number => ports.findIndex((port) => port.node === node);
      return Object.entries(inputs ?? {})
        .map(([name, tensor]): [Edge, Tensor] => [resolveName(this.graph, ports, name, 'input'), tensor])
        .sort((a, b) => placeOf(a) - placeOf(b));
    }
    const tensors = Array.isArray(inputs) ? inputs : [inputs];
    if (tensors.length !== ports.length) {
      fail(
        `the model takes ${ports.length} inputs (${ports.map(({key}) => key).join(', ')}), but got ${tensors.length}.`,
      );
    }
    return ports.map((port, position) => [port, tensors[position]]);
  }

  /** Runs the initializer, once, and gives the handles that the graph takes from it. */
  private *initialize(run: Run): Task<[Edge, Tensor][]> {
    const {initializer} = this;
    if (!initializer) return [];
    if (!this.captured) {
      const {outputs, graph} = initializer;
      const ends = Object.values(graph.nodes).filter(
        ({op, children}) => op !== 'Placeholder' && !children.length,
      );
      const plan = initializer.plan([], [...outputs, ...ends.map(after)]);
      // It runs without waiting, so that two runs that start together do not both run it.
      const handles = yield* runPlan(plan, [], {...run, isAsync: false, isInSlices: false});
      this.captured = handles.map((handle) => handle && keep(handle));
    }
    return this.inputs
      .filter(({resourceId}) => resourceId != null)
      .map((port) => [
        port,
        this.captured?.[initializer.outputs.findIndex(({resourceId}) => resourceId === port.resourceId)] ??
          fail(`the initializer makes no table for the input '${port.key}'.`),
      ]);
  }

  /** Gives a new tensor for each output. */
  *run(inputs: ModelInputs, names: string | string[] | undefined, isAsync: boolean): Task<Tensor[]> {
    if (this.isDisposed) fail('the model is disposed.');
    const wanted = [names ?? []].flat();
    const fetches = wanted.length
      ? wanted.map((name) => resolveName(this.graph, this.outputs, name, 'output'))
      : this.outputs;
    const feeds = this.feedsOf(inputs);
    for (const [edge, tensor] of feeds) checkInput(edge, tensor);
    const run: Run = {
      context: this.context,
      isAsync,
      isInSlices: isAsync && Boolean(yield),
      resources: new Map(),
      observe: this.observe,
    };
    if (flag('KEEP_INTERMEDIATE_TENSORS', false)) {
      this.disposeIntermediates();
      run.observe = ({name}, outputs): void => {
        disposeAll(this.intermediates[name]);
        this.intermediates[name] = outputs.map((tensor) => (tensor && keep(tensor.clone())) as Tensor);
      };
    }
    const held: Outputs = [];
    try {
      feeds.push(...(yield* this.initialize(run)));
      const plan = this.plan(
        feeds.map(([edge]) => edge),
        fetches,
      );
      const fed = feeds.map(([, tensor]) => {
        // The caller may dispose or assign its tensors while an asynchronous run waits.
        const own = isAsync && tensor instanceof Tensor ? tensor.clone() : copyIfForeign(tensor);
        if (own !== tensor) held.push(keep(own));
        return own;
      });
      const outputs = yield* runPlan(plan, fed, run, false);
      const missing = fetches.find((_, position) => !outputs[position]);
      if (!missing) return outputs as Tensor[];
      disposeAll(outputs);
      return fail(
        `the node '${missing.node.name}' gave no output ${missing.index}. Is it on a branch that was not taken?`,
      );
    } finally {
      disposeAll(held);
      for (const resource of run.resources.values()) resource.dispose();
    }
  }

  disposeIntermediates(): void {
    Object.values(this.intermediates).forEach(disposeAll);
    this.intermediates = Object.create(null);
  }

  dispose(): void {
    this.isDisposed = true;
    this.dropPlans();
    this.disposeIntermediates();
    disposeAll(this.captured);
    for (const resource of this.context.resources.values()) resource.dispose();
    disposeAll(Object.values(this.context.weights));
  }
}
