import type {Tensor} from '../core/tensor.js';
import type {NamedTensorMap} from '../core/types.js';
import type {Work} from '../core/work.js';
import type {ModelArtifacts} from '../io/types.js';
import {type Graph, type Node, qualifiedOp} from './graph.js';

/** A node's outputs. One that is missing lies on a branch that was not taken. */
export type Outputs = (Tensor | undefined)[];

/** Work that may have to wait. It yields promises only in an asynchronous run. */
export type Task<T> = Work<T>;

/** Things that hold tensors, by handle. */
export type Resources = Map<number, {dispose(): void; reset?(): void}>;

/** A node whose numbers change from run to run: the shapes of its data, or the values of its small integer tensors. */
export interface Growing {
  /** Whether its outputs follow from shapes and constants alone. */
  isKnown: boolean;
  /** For each input and then each output, whether its numbers change. */
  moves: boolean[];
  /** For each input that is known and small, its values. */
  values: (number[] | undefined)[];
}

/** What a format's reader makes of a file. */
export interface Model {
  /** The model's graph and, if it has one, its initializer, which runs once before it. */
  graphs: Graph[];
  /** It has no prototype. */
  weights: NamedTensorMap;
  /** The qualified op of each node, those of subgraphs and functions too. */
  ops: string[];
  version: string;
  metadata?: Record<string, unknown>;
  /** All that an executor can tell of a node beside its attributes, inputs, version and which outputs are named. */
  traitsOf?(node: Node): unknown;
  /**
   * Says whether a node's executor runs the same kernels for all values of some numbers, other than -1, 0 and 1, and makes
   * others of them only by sums and products. With `compares`, it also holds those of each input against another's.
   */
  growsEvenly?(node: Node, growing: Growing): boolean | 'compares';
  /** Says whether no executor needs to read an attribute. `setting` is `name=value`. */
  isHarmless?(node: Node, name: string, setting: string): boolean;
}

/** What all runs of one model share. */
export interface Context extends Model {
  artifacts: ModelArtifacts;
  /** Those that last as long as the model. */
  resources: Resources;
  /** The plans that have programs, those of functions and loops too. */
  compiled: Set<{dispose?(): void}>;
}

/** One call of `execute` or `executeAsync`. */
export interface Run {
  context: Context;
  isAsync: boolean;
  /** Set in a warm-up, which compiles at once and pauses often. */
  isInSlices?: boolean;
  /** Those that end with the run. */
  resources: Resources;
  /** Sees each node's outputs before they are freed. */
  observe?: (node: Node, outputs: Outputs) => void;
  /** Set while tracing. Gives the tensor to read in place of a traced one. It throws if there is none, or is given none. */
  resolve?: (tensor?: Tensor) => Tensor;
}

/** Positions among a node's inputs. */
type Positions<Attributes> = number[] | ((inputs: Tensor[], node: Node<Attributes>) => number[]);

/** A node, or one that planning has made up, which has no registered op. */
export interface PlannedNode extends Node {
  executor?: Executor<never>;
}

/** Runs one op. Its temporaries are disposed, unless it is a task, and it may return one of its inputs. */
export interface Executor<Attributes = object> {
  (inputs: Tensor[], attrs: Attributes, run: Run, node: Node<Attributes>): Tensor | Outputs | Task<Outputs>;
  /** The inputs whose values it reads on the host. They are downloaded first, and a program is compiled for them. */
  reads?: Positions<Attributes>;
  /** It has effects, or outputs whose shapes depend on values, so it is never compiled. */
  isEager?: boolean;
  /** Attributes that it need not read, as `name` or `name=value`, since they change no result. */
  ignores?: string[];
  /** It runs when any input is there, where others need all of theirs. */
  merges?: boolean;
  /** Gives a node to plan in place of one of this op. */
  substitute?: (node: Node, isFed: (input: Node) => boolean) => PlannedNode;
}

/** Declares the inputs whose values an executor reads. */
export function reading<A>(reads: Positions<A>, executor: Executor<A>): Executor<A> {
  return Object.assign(executor, {reads});
}

/** Declares that an executor is never compiled, and the inputs whose values it or its kernels read. */
export function eager<A>(reads: Positions<A>, executor: Executor<A>): Executor<A> {
  return Object.assign(executor, {reads, isEager: true});
}

/** Declares the attributes that change none of an executor's results. */
export function ignoring<A>(ignores: string[], executor: Executor<A>): Executor<A> {
  return Object.assign(executor, {ignores});
}

export function everyInput(inputs: Tensor[]): number[] {
  return [...inputs.keys()];
}

export const registry = {
  executors: new Map<string, Executor>(),
  /** The user's own ops, which come first. */
  custom: new Map<string, Executor>(),
  /** Changes with either, so that plans can tell when they are stale. */
  version: 0,
};

/** Adds executors under the names of their ops. */
export function registerExecutors(executors: Record<string, Executor<never>>, domain?: string): void {
  for (const [op, executor] of Object.entries(executors))
    registry.executors.set(qualifiedOp({domain, op}), executor as Executor);
  registry.version++;
}

/** The executor of a qualified op. */
export function findExecutor(op: string): Executor | undefined {
  return registry.custom.get(op) ?? registry.executors.get(op);
}

/** A model's ops that have no executor, sorted. */
export function unsupportedOps({ops}: Pick<Model, 'ops'>): string[] {
  return [...new Set(ops)].filter((op) => !/^(Const|Placeholder)$/.test(op) && !findExecutor(op)).sort();
}
