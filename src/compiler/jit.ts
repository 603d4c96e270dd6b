import {isTypedArray} from '../core/dtypes.js';
import {fail} from '../core/errors.js';
import {scoped} from '../core/scopes.js';
import {Tensor, Variable} from '../core/tensor.js';
import {finish, type Work} from '../core/work.js';
import {canCompile, type Compiled, compiling} from './compile.js';
import {type Cached, hasChanged, ProgramCache, runCached, runCachedAsync} from './program-cache.js';
import {Untraceable} from './untraceable.js';

/** A compiled function. */
export type Jitted<Args extends unknown[], R> = ((...args: Args) => R) & {
  /** Frees its programs. A later call compiles again. */
  dispose(): void;
  /** A call as work. In slices it compiles whatever the policy says. */
  inSteps(...args: Args): Work<R>;
};

export interface JitOptions {
  /** Compiles variables in as constants, for functions such as `predict` that see them change seldom. */
  freezeVariables?: boolean;
  /** Runs a function that reads values eagerly, in place of an error. */
  eagerOnRead?: boolean;
}

/** Once variables have changed under a frozen program, they are frozen again after this many calls without change. */
const CALLS_TO_REFREEZE = 32;

interface Entry extends Cached {
  /** What the function returned, with disposed tensors in the places of its results. */
  template?: unknown;
  /** The ids of the captured tensors, if it takes gradients. It cannot run with one of them as an argument too. */
  distinct?: Set<number>;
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
function keyOf(args: unknown[], inputs: Map<Tensor, number>): string {
  const describe = (leaf: unknown): unknown => {
    if (leaf instanceof Tensor && !(leaf instanceof Variable)) {
      // A tape takes a tensor that is given twice for one, so the program must as well.
      if (!inputs.has(leaf)) inputs.set(leaf, inputs.size);
      return `${leaf.dtype}[${leaf.shape}]#${inputs.get(leaf)}`;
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
 * kernel calls; later calls run the optimised record. While shapes keep changing it runs eagerly.
 * It may take gradients, assign variables and draw random
 * numbers, but not read the values of its tensors. As with `tidy`, only what it returns outlives a call.
 * @example
 * const length = tf.jit((x) => x.square().sum().sqrt());
 * length(tf.tensor([3, 4])).arraySync(); // 5
 * length.dispose();
 */
export function jit<Args extends unknown[], R>(
  fn: (...args: Args) => R,
  {freezeVariables = false, eagerOnRead = false}: JitOptions = {},
): Jitted<Args, R> {
  if (typeof fn !== 'function') fail(`jit: it needs a function, but got ${typeof fn}.`);
  const cache = new ProgramCache<Entry>();

  function* trace(args: Args, inputs: Map<Tensor, number>, freezes: boolean): Work<Entry> {
    const entry: Entry = {};
    try {
      entry.compiled = yield* compiling(
        (tracer) => {
          const traced = Array.from(inputs.keys(), (x) => tracer.input(x));
          const result = fn(...mapTensors(args, (x) => traced[inputs.get(x) ?? -1] ?? x));
          if (result instanceof Promise) fail('jit: the function cannot be async.');
          const results: Tensor[] = [];
          entry.template = mapTensors(result, (tensor) => results[results.push(tensor.clone()) - 1]);
          entry.captured = [...tracer.captured.values()];
          if (tracer.hasTape) entry.distinct = new Set(tracer.captured.keys());
          if (freezeVariables && !freezes) {
            const variables = tracer.variables.filter(({isRead}) => isRead).map(({variable}) => variable);
            entry.thawed = {variables, versions: -1, calls: 0};
          }
          return results;
        },
        freezes ? 'frozen' : undefined,
      );
    } catch (error) {
      if (!(error instanceof Untraceable) || (error.isRead && !eagerOnRead)) throw error;
    }
    return entry;
  }

  /** The program for some arguments, with its inputs. */
  function programFor(args: Args): [Compiled, Tensor[], R] | undefined {
    if (!canCompile()) return undefined;
    const inputs = new Map<Tensor, number>();
    const key = keyOf(args, inputs);
    const make = (previous?: Entry): Entry =>
      finish(trace(args, inputs, freezeVariables && !(previous && hasChanged(previous))));
    const {compiled, template, distinct} = cache.obtain(() => key, 0, make, isDueToFreeze) ?? {};
    const given = [...inputs.keys()];
    return compiled && !given.some(({id}) => distinct?.has(id))
      ? [compiled, given, template as R]
      : undefined;
  }

  function resultOf(args: Args, template?: R, results?: Tensor[]): R {
    if (results?.reverse()) return mapTensors(template as R, () => results.pop() as Tensor);
    return scoped(() => mapTensors(fn(...args), (tensor) => tensor.clone()));
  }

  const jitted = (...args: Args): R => {
    const [compiled, given = [], template] = programFor(args) ?? [];
    return resultOf(args, template, compiled && runCached(compiled, given));
  };
  function* inSteps(...args: Args): Work<R> {
    const inputs = new Map<Tensor, number>();
    const key = keyOf(args, inputs);
    if ((yield) && canCompile() && !cache.has(key))
      cache.add(key, yield* trace(args, inputs, freezeVariables));
    const [compiled, given = [], template] = programFor(args) ?? [];
    return resultOf(args, template, compiled && (yield* runCachedAsync(compiled, given)));
  }
  return Object.assign(jitted, {dispose: () => cache.clear(), inSteps});
}
