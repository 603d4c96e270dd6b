// Runs a plan as a series of compiled stretches. What is left after one depends on how it went, so they form a tree.
import {canCompile} from '../../compiler/compile.js';
import {backend} from '../../core/backend-registry.js';
import {flag} from '../../core/flags.js';
import type {Tensor} from '../../core/tensor.js';
import type {Run, Task} from '../executor.js';
import {type Accelerator, type Frame, interpret} from '../interpreter.js';
import type {Plan, Source} from '../plan.js';
import {download, numbers} from '../values.js';
import {MAX_READ_SIZE, type Remainder, type Stretch, traceStretch} from './trace.js';

/** The default of the flag `COMPILE_AFTER_RUNS`: how many runs with a key are interpreted. */
export const COMPILE_AFTER_RUNS = 1;
/** A plan of more steps than this would take many seconds to compile, and is interpreted. */
const MAX_STEPS = 10_000;
/** A run interprets what is left after this many stretches. */
const MAX_DEPTH = 32;
/** How many stretches are kept for one point of a plan, and for the whole plan. */
const MAX_PER_STAGE = 8;
const MAX_PER_PLAN = 128;
/** How many keys a stage counts before it starts afresh. */
const MAX_SIGHTINGS = 64;
/** The most that evictions multiply a key's wait by. */
const MAX_WAIT = 256;

/** A point between two stretches, with those that have been compiled to go on from it. */
class Stage {
  /** By key, least recently used first. */
  readonly branches = new Map<string, {stretch: Stretch; next: Stage}>();
  /** The tensors whose values some stretch has read. */
  readonly reads = new Map<string, Source>();
  /** The slots from earlier that the remaining steps take, and that differ from run to run. */
  readonly varying: number[];
  private readonly sightings = new Map<string, number>();
  /** How many branches have made room for others. */
  evictions = 0;

  constructor(readonly remainder: Remainder) {
    const made = new Set(remainder.steps.map(({slot}) => slot));
    const taken = new Set(remainder.steps.flatMap(({sources}) => sources.map(({slot}) => slot)));
    this.varying = [...taken].filter((slot) => !made.has(slot) && !remainder.fixed.has(slot));
  }

  /** All that a stretch may depend on: shapes, dtypes, branches taken and the values read. */
  keyOf(frame: Frame): string {
    const specs = this.varying.map((slot) =>
      frame.slots[slot]?.map((tensor) => tensor && [tensor.dtype, tensor.shape]),
    );
    const values = Array.from(this.reads.values(), (source) => {
      const tensor = frame.get(source);
      // JSON would write NaN and both infinities alike.
      return tensor && tensor.size <= MAX_READ_SIZE && numbers(tensor).map(String);
    });
    return JSON.stringify([specs, values]);
  }

  /**
   * Notes a key that has no branch, and says whether to compile it now. That costs several runs, which a key that
   * comes only once never earns back. Each eviction doubles the wait, so more keys than fit do not thrash.
   */
  isDue(key: string): boolean {
    const count = this.sightings.get(key) ?? 0;
    if (count >= flag('COMPILE_AFTER_RUNS', COMPILE_AFTER_RUNS) * Math.min(2 ** this.evictions, MAX_WAIT)) {
      this.sightings.delete(key);
      return true;
    }
    if (count === 0 && this.sightings.size >= MAX_SIGHTINGS) this.sightings.clear();
    this.sightings.set(key, count + 1);
    return false;
  }

  /** Frees a branch, and gives the number of stretches that it held. */
  drop(key: string): number {
    const branch = this.branches.get(key);
    this.branches.delete(key);
    branch?.stretch.compiled.dispose();
    return branch ? 1 + branch.next.clear() : 0;
  }

  clear(): number {
    return [...this.branches.keys()].reduce((count, key) => count + this.drop(key), 0);
  }
}

interface Tree {
  root: Stage;
  size: number;
  /** Goes up when stretches are freed, so that a run which has waited does not add to a stage that is gone. */
  prunings: number;
}

const trees = new WeakMap<Plan, Tree>();

function treeOf(plan: Plan): Tree {
  const known = trees.get(plan);
  if (known) return known;
  const fixed = new Set(plan.constants.flatMap((constant, slot) => (constant ? [slot] : [])));
  const tree = {root: new Stage({steps: plan.steps, fixed}), size: 0, prunings: 0};
  trees.set(plan, tree);
  plan.dispose = (): void => {
    tree.root.clear();
    tree.prunings++;
    tree.size = Infinity;
  };
  return tree;
}

function* downloadSmall(stage: Stage, frame: Frame): Task<void> {
  const sources =
    stage.branches.size > 0
      ? [...stage.reads.values()].map((source) => frame.get(source))
      : stage.varying.flatMap((slot) => frame.slots[slot]);
  for (const tensor of sources) if (tensor && tensor.size <= MAX_READ_SIZE) yield* download(tensor);
}

function* runStretch(
  {compiled, inputs, results, traced, eager}: Stretch,
  frame: Frame,
  run: Run,
): Task<void> {
  const tensors = compiled.run(inputs.map((source) => frame.get(source) as Tensor));
  for (const [slot, positions] of results)
    frame.set(
      slot,
      positions?.map((position) => tensors[position as number]),
    );
  for (const step of traced) frame.release(step);
  yield* interpret(eager, frame, run);
}

function* runInStretches(plan: Plan, frame: Frame, run: Run): Task<void> {
  const tree = treeOf(plan);
  let {root: stage, prunings} = tree;
  let isNew = false;
  for (let depth = 0; depth < MAX_DEPTH && stage.remainder.steps.length > 0; depth++) {
    if (run.isAsync) yield* downloadSmall(stage, frame);
    if (prunings !== tree.prunings || !canCompile()) break;
    const prune = (key: string): void => {
      tree.size -= stage.drop(key);
      prunings = ++tree.prunings;
    };
    let key = stage.keyOf(frame);
    for (const [each, {stretch}] of stage.branches) if (stretch.compiled.isStale()) prune(each);
    let branch = stage.branches.get(key);
    if (!branch) {
      // A stage that this run has just made does not wait, or many stretches would take as many runs to compile.
      isNew ||= (depth === 0 && stage.branches.size === 0 && backend().compilesAtOnce) || stage.isDue(key);
      if (!isNew) break;
      const [oldest] = stage.branches.keys();
      if (oldest && (stage.branches.size >= MAX_PER_STAGE || tree.size >= MAX_PER_PLAN)) {
        prune(oldest);
        stage.evictions++;
      }
      if (tree.size >= MAX_PER_PLAN) break;
      const stretch = traceStretch(stage.remainder, plan.fetches, frame, run);
      for (const source of stretch.reads) stage.reads.set(`${source.slot}:${source.index}`, source);
      key = stage.keyOf(frame);
      branch = {stretch, next: new Stage(stretch.rest)};
      tree.size++;
    }
    stage.branches.delete(key);
    stage.branches.set(key, branch);
    yield* runStretch(branch.stretch, frame, run);
    stage = branch.next;
  }
  yield* interpret(stage.remainder.steps, frame, run);
}

/** Runs a plan through the compiler, unless something must see its nodes or kernels one by one. */
export const compiledStretches: Accelerator = (plan, frame, run) =>
  canCompile() && !run.observe && plan.steps.length <= MAX_STEPS
    ? runInStretches(plan, frame, run)
    : interpret(plan.steps, frame, run);
