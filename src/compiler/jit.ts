import {isTypedArray} from '../core/dtypes.js';
import {fail} from '../core/errors.js';
import {scoped} from '../core/scopes.js';
import {state} from '../core/state.js';
import {Tensor, Variable} from '../core/tensor.js';
import {canCompile, compile, type Compiled} from './compile.js';
import {Untraceable} from './untraceable.js';

/** A compiled function. */
export type Jitted<Args extends unknown[], R> = ((...args: Args) => R) & {
  /** Frees its programs. A later call compiles again. */
  dispose(): void;
};

export interface JitOptions {
  /** Compiles variables in as constants, for functions such as `predict` that see them change seldom. */
  freezeVariables?: boolean;
  /** Runs a function that reads values eagerly, in place of an error. */
  eagerOnRead?: boolean;
}

/** The most programs that one function keeps. The one unused for longest goes first. */
const MAX_PROGRAMS = 16;

/** Once variables have changed under a frozen program, they are frozen again after this many calls without change. */
const CALLS_TO_REFREEZE = 32;

interface Entry {
  /** Missing where the function must run eagerly. */
  compiled?: Compiled;
  /** What the function returned, with disposed tensors in the places of its results. */
  template?: unknown;
  captured: Tensor[];
  kernelsVersion: number;
  /** The variables that wait to be frozen again, the sum of their versions, and for how many calls it has held. */
  thawed?: {variables: Variable[]; versions: number; calls: number};
}

/** A copy of arrays and plain objects, at any depth, with everything else converted. */
function mapLeaves(value: unknown, convert: (leaf: unknown) => unknown): unknown {
  if (Array.isArray(value)) return value.map((member) => mapLeaves(member, convert));
  const prototype: unknown = value && typeof value === 'object' ? Object.getPrototypeOf(value) : 0;
  if (prototype === 0 || (prototype && Object.getPrototypeOf(prototype))) return convert(value);
  return Object.fromEntries(
    Object.entries(value as object).map(([key, member]) => [key, mapLeaves(member, convert)]),
  );
}

function mapTensors<T>(value: T, convert: (tensor: Tensor) => Tensor): T {
  return mapLeaves(value, (leaf) => (leaf instanceof Tensor ? convert(leaf) : leaf)) as T;
}

/** Arguments that a program depends on by identity: variables, functions and instances of classes. */
let identities: WeakMap<object, number> | undefined;
let nextIdentity = 0;

/** Tells apart arguments that need different programs, and collects those that are a program's inputs. */
function keyOf(args: unknown[], inputs: Tensor[]): string {
  const describe = (leaf: unknown): unknown => {
    if (leaf instanceof Tensor && !(leaf instanceof Variable)) {
      inputs.push(leaf);
      return `${leaf.dtype}[${leaf.shape}]`;
    }
    if (isTypedArray(leaf)) return `${leaf.constructor.name} ${leaf}`;
    if (Object(leaf) !== leaf) return `${typeof leaf} ${Object.is(leaf, -0) ? '-0' : String(leaf)}`;
    identities ??= new WeakMap();
    if (!identities.has(leaf as object)) identities.set(leaf as object, nextIdentity++);
    return identities.get(leaf as object);
  };
  return JSON.stringify(mapLeaves(args, describe));
}

function isDueToFreeze({thawed}: Entry): boolean {
  if (!thawed) return false;
  const versions = thawed.variables.reduce((sum, {version}) => sum + version, 0);
  thawed.calls = versions === thawed.versions ? thawed.calls + 1 : 0;
  thawed.versions = versions;
  return thawed.calls >= CALLS_TO_REFREEZE;
}

/**
 * Compiles a function of tensors. It runs once for each set of shapes, dtypes and other arguments, to record its
 * kernel calls; later calls run the optimised record. It may take gradients, assign variables and draw random
 * numbers, but not read the values of its tensors. As with `tidy`, only what it returns outlives a call.
 */
export function jit<Args extends unknown[], R>(
  fn: (...args: Args) => R,
  {freezeVariables = false, eagerOnRead = false}: JitOptions = {},
): Jitted<Args, R> {
  if (typeof fn !== 'function') fail(`jit: it needs a function, but got ${typeof fn}.`);
  const entries = new Map<string, Entry>();
  const forget = (key: string): void => {
    entries.get(key)?.compiled?.dispose();
    entries.delete(key);
  };

  function trace(args: Args, freezes: boolean): Entry {
    const entry: Entry = {captured: [], kernelsVersion: state.kernelsVersion};
    try {
      entry.compiled = compile(
        (tracer) => {
          const result = fn(...mapTensors(args, (x) => (x instanceof Variable ? x : tracer.input(x))));
          if (result instanceof Promise) fail('jit: the function cannot be async.');
          const results: Tensor[] = [];
          entry.template = mapTensors(result, (tensor) => results[results.push(tensor.clone()) - 1]);
          entry.captured = [...tracer.captured.values()];
          if (freezeVariables && !freezes) {
            const variables = tracer.variables.filter(({isRead}) => isRead).map(({variable}) => variable);
            entry.thawed = {variables, versions: -1, calls: 0};
          }
          return results;
        },
        () => freezes,
      );
    } catch (error) {
      if (!(error instanceof Untraceable) || (error.isRead && !eagerOnRead)) throw error;
    }
    return entry;
  }

  function entryFor(key: string, args: Args): Entry {
    let entry = entries.get(key);
    let freezes = freezeVariables;
    if (entry) {
      const hasChanged = entry.compiled?.isStale() || entry.captured.some(({isDisposed}) => isDisposed);
      const hasOtherKernels = entry.kernelsVersion !== state.kernelsVersion;
      freezes &&= !hasChanged || hasOtherKernels;
      if (hasChanged || hasOtherKernels || isDueToFreeze(entry)) entry = void forget(key);
    }
    entry ??= trace(args, freezes);
    entries.delete(key);
    entries.set(key, entry);
    if (entries.size > MAX_PROGRAMS) forget(entries.keys().next().value as string);
    return entry;
  }

  const jitted = (...args: Args): R => {
    const inputs: Tensor[] = [];
    const {compiled, template} = canCompile() ? entryFor(keyOf(args, inputs), args) : ({} as Entry);
    if (!compiled) return scoped(() => mapTensors(fn(...args), (tensor) => tensor.clone()));
    const results = compiled.run(inputs).reverse();
    return mapTensors(template as R, () => results.pop() as Tensor);
  };
  return Object.assign(jitted, {dispose: () => [...entries.keys()].forEach(forget)});
}
