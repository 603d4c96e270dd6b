import type {NamedTensorMap} from '../core/types.js';
import type {Tensor} from '../core/tensor.js';
import type {Attributes} from './attributes.js';
import type {GraphDef} from './graph-def.js';
import type {Node} from './graph.js';

/** A node's outputs. One that is missing lies on a branch that was not taken. */
export type Outputs = (Tensor | undefined)[];

/** Work that may have to wait. It yields promises only in an asynchronous run. */
export type Task<T> = Generator<Promise<unknown>, T, unknown>;

/** Things that hold tensors, by handle. */
export type Resources = Map<number, {dispose(): void}>;

/** What all runs of one model share. */
export interface Context {
  /** The model's graph and, if it has one, its initializer. */
  graphs: GraphDef[];
  weights: NamedTensorMap;
  /** Those that last as long as the model. */
  resources: Resources;
}

/** One call of `execute` or `executeAsync`. */
export interface Run {
  context: Context;
  isAsync: boolean;
  /** Those that end with the run. */
  resources: Resources;
  /** Sees each node's outputs before they are freed. */
  observe?: (node: Node, outputs: Outputs) => void;
}

/** Runs one TF op. Its temporaries are disposed, unless it is a task, and it may return one of its inputs. */
export interface Executor {
  (inputs: Tensor[], attrs: Attributes, run: Run, node: Node): Tensor | Outputs | Task<Outputs>;
  /** It runs when any input is there, where others need all of theirs. */
  merges?: boolean;
  /** Gives a node to plan in place of one of this op. */
  substitute?: (node: Node) => Node;
}

export const registry = {
  executors: new Map<string, Executor>(),
  /** The user's own ops, which come first. */
  custom: new Map<string, Executor>(),
  /** Changes with either, so that plans can tell when they are stale. */
  version: 0,
};

/** Adds executors under the names of their TF ops. */
export function registerExecutors(executors: Record<string, Executor>): void {
  for (const [op, executor] of Object.entries(executors)) registry.executors.set(op, executor);
  registry.version++;
}

export function findExecutor(op: string): Executor | undefined {
  return registry.custom.get(op) ?? registry.executors.get(op);
}

/** The op of each node of a model, its functions and its initializer. */
export function opsOf({graphs}: Pick<Context, 'graphs'>): string[] {
  return graphs
    .flatMap(({node = [], library}) => [node, ...(library?.function ?? []).map(({nodeDef = []}) => nodeDef)])
    .flatMap((nodes) => nodes.map(({op}) => `${op}`));
}

/** A model's ops that have no executor, sorted. */
export function unsupportedOps(context: Pick<Context, 'graphs'>): string[] {
  return [...new Set(opsOf(context))]
    .filter((op) => !/^(Const|Placeholder)$/.test(op) && !findExecutor(op))
    .sort();
}
