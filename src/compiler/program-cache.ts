// When to compile, and which programs to keep. `jit`, layers models and graph models all go by this one policy.
import {backend} from '../core/backend-registry.js';
import {BoundedCache} from '../core/bounded-cache.js';
import {OutOfMemory} from '../core/errors.js';
import {flag} from '../core/flags.js';
import {state} from '../core/state.js';
import type {Tensor} from '../core/tensor.js';
import type {Work} from '../core/work.js';
import type {Compiled} from './compile.js';

/** The default of the flag `PROGRAM_CACHE_BYTES`: what all programs may take, beside the weights that they share. */
export const PROGRAM_CACHE_BYTES = 48 * 2 ** 20;
/** However large a program is, there is room for this many like it. */
const MIN_PROGRAMS = 4;
/** How many keys one owner keeps programs for, and how many others it counts. */
const MAX_KEYS = 16;
const MAX_SIGHTINGS = 256;
/** An owner's debt is the compilations that have not paid off yet. One does in this many runs. */
const RUNS_TO_PAY = 64;
/** From this debt on a key must come twice to be compiled. From `MAX_KEYS` on the wait doubles, up to `MAX_WAIT`. */
const FREE_DEBT = 4;
const MAX_WAIT = 256;

/** What an owner keeps for a key. */
export interface Cached {
  /** Missing where the key is known to need eager calls. */
  compiled?: Compiled;
  /** The program is stale once one of these is disposed. */
  captured?: Tensor[];
  /** Frees what else it holds. */
  dispose?(): void;
}

/** All programs, with what they captured. It refers to no owner, so a dropped one is collected, and its programs go. */
const programs = new BoundedCache<Compiled, Tensor[]>(0, (_, compiled) => compiled.dispose());
let finalizers: FinalizationRegistry<Compiled> | undefined;
let isRunning = false;

/** Says whether a program was compiled for variables or tensors that have changed since. */
export function hasChanged({compiled, captured}: Cached): boolean {
  return Boolean(compiled?.isStale() || captured?.some(({isDisposed}) => isDisposed));
}

/** Says whether a program is still in the cache, and counts that as a use. */
export function isKept(compiled: Compiled | undefined): boolean {
  return programs.get(compiled as Compiled) !== undefined;
}

/** Frees the programs that can never run again, and gives the bytes of the others. */
function sweep(): number {
  for (const [compiled, captured] of programs)
    if (hasChanged({compiled, captured})) programs.delete(compiled);
  return programs.weight;
}

function hold(entry: Cached, compiled: Compiled): void {
  // Programs share an arena, so none is freed while another runs.
  state.programs ??= {sweep, dropOldest: () => !isRunning && programs.dropOldest()};
  const limit = flag('PROGRAM_CACHE_BYTES', PROGRAM_CACHE_BYTES);
  let largest = compiled.bytes;
  if (programs.weight + largest > limit) for (const [{bytes}] of programs) largest = Math.max(largest, bytes);
  programs.limit = Math.max(limit, MIN_PROGRAMS * largest);
  programs.set(compiled, entry.captured ?? [], compiled.bytes);
  if (typeof FinalizationRegistry === 'function')
    (finalizers ??= new FinalizationRegistry((dropped) => programs.delete(dropped))).register(
      entry,
      compiled,
    );
}

/** Gives nothing if memory is short, and then frees all programs so that eager calls have room. */
function unlessShortOfMemory<T>(action: () => T): T | undefined {
  try {
    return action();
  } catch (error) {
    if (!(error instanceof OutOfMemory)) throw error;
    programs.clear();
    return undefined;
  }
}

function running<T>(action: () => T): T {
  isRunning = true;
  try {
    return action();
  } finally {
    isRunning = false;
  }
}

/** Runs a program of the cache. If it gives nothing, nothing has changed, and the caller must run eagerly. */
export function runCached(compiled: Compiled, inputs: Tensor[]): Tensor[] | undefined {
  return unlessShortOfMemory(() => running(() => compiled.run(inputs)));
}

/** The same, where the caller can wait. */
export function* runCachedAsync(compiled: Compiled, inputs: Tensor[]): Work<Tensor[] | undefined> {
  try {
    const work = compiled.runAsync(inputs);
    return yield* {
      [Symbol.iterator]: () => ({
        next: (answer: unknown) => running(() => work.next(answer)),
        throw: (error: unknown) => running(() => work.throw(error)),
      }),
    };
  } catch (error) {
    return unlessShortOfMemory(() => {
      throw error;
    });
  }
}

/** One owner's part of the cache. */
export class ProgramCache<Entry extends Cached> {
  private readonly entries: BoundedCache<string, {entry: Entry; backend: unknown; kernelsVersion: number}>;
  private readonly sightings = new BoundedCache<string, number>(MAX_SIGHTINGS);
  private debt = 0;

  constructor(
    maxKeys = MAX_KEYS,
    private readonly freeDebt = FREE_DEBT,
  ) {
    this.entries = new BoundedCache(maxKeys, ({entry}) => {
      if (entry.compiled) programs.delete(entry.compiled);
      entry.dispose?.();
    });
  }

  get size(): number {
    return this.entries.size;
  }

  /** How many keys it has met lately, with a program or without. */
  get keysMet(): number {
    return this.entries.size + this.sightings.size;
  }

  /**
   * The entry for a key, or nothing if the caller should run eagerly this time.
   *
   * @param keyOf Is asked again after `make`, which may have found more that a program depends on.
   * @param wait How many times a key runs eagerly before it is compiled, at the least.
   * @param make Compiles. It is given the entry that it replaces, if that was for the same backend and kernels.
   * @param isOutdated Says whether an entry that could still run should be replaced.
   */
  obtain(
    keyOf: () => string,
    wait: number,
    make: (previous?: Entry) => Entry,
    isOutdated?: (entry: Entry) => boolean,
  ): Entry | undefined {
    const active = backend();
    const key = keyOf();
    const known = this.entries.get(key);
    const isCurrent = known?.backend === active && known.kernelsVersion === state.kernelsVersion;
    const previous = isCurrent ? known.entry : undefined;
    if (previous) {
      const {compiled} = previous;
      if (!compiled || (isKept(compiled) && !hasChanged(previous) && !isOutdated?.(previous))) {
        this.debt = Math.max(0, this.debt - 1 / RUNS_TO_PAY);
        return previous;
      }
    }
    if (known?.entry.compiled) programs.delete(known.entry.compiled);
    if (!this.isDue(key, known ? 0 : wait)) return undefined;
    this.debt++;
    // Drafts are made too often to look at all the others each time.
    if (this.freeDebt < Infinity) sweep();
    const entry = unlessShortOfMemory(() => make(previous));
    if (!entry) return undefined;
    this.entries.delete(key);
    return this.add(keyOf(), entry);
  }

  /** Says whether a key has an entry that can still run. */
  has(key: string): boolean {
    const {entry, backend: owner, kernelsVersion} = this.entries.get(key) ?? {};
    if (!entry || owner !== backend() || kernelsVersion !== state.kernelsVersion) return false;
    return !entry.compiled || (isKept(entry.compiled) && !hasChanged(entry));
  }

  /** Keeps an entry, whatever the policy says. */
  add(key: string, entry: Entry): Entry {
    this.entries.delete(key);
    this.sightings.delete(key);
    this.entries.set(key, {entry, backend: backend(), kernelsVersion: state.kernelsVersion});
    if (entry.compiled) hold(entry, entry.compiled);
    return entry;
  }

  /** Counts a key that has no program. Compiling costs many runs, which keys that do not recur never earn back. */
  private isDue(key: string, wait: number): boolean {
    const debt = Math.ceil(this.debt);
    const backoff =
      debt < this.freeDebt ? 0 : Math.min(2 ** Math.max(0, debt + 1 - this.entries.limit), MAX_WAIT);
    const count = this.sightings.get(key) ?? 0;
    const isDue = count >= Math.max(wait, backoff);
    if (isDue) this.sightings.delete(key);
    else this.sightings.set(key, count + 1);
    return isDue;
  }

  /** Frees the owner's programs, and starts afresh. */
  clear(): void {
    this.entries.clear();
    this.sightings.clear();
    this.debt = 0;
  }
}
