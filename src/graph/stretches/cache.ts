// Runs a plan as a series of compiled stretches. What is left after one depends on how it went, so they form a tree.
import {describeAttributes} from '../../compiler/calls.js';
import {canCompile} from '../../compiler/compile.js';
import {type Cached, ProgramCache, runCached, runCachedAsync} from '../../compiler/program-cache.js';
import {backend} from '../../core/backend-registry.js';
import {flag} from '../../core/flags.js';
import {state} from '../../core/state.js';
import type {Tensor} from '../../core/tensor.js';
import {finish, type Work} from '../../core/work.js';
import type {Context, Run, Task} from '../executor.js';
import {type Accelerator, type Frame, interpret} from '../interpreter.js';
import type {Plan, Source} from '../plan.js';
import {download, numbers} from '../values.js';
import {
  isSameSource,
  MAX_READ_SIZE,
  type Remainder,
  type Stretch,
  tracingStretch,
  weightIdOf,
} from './trace.js';

/** The default of the flag `COMPILE_AFTER_RUNS`: how many runs with a key are interpreted. */
export const COMPILE_AFTER_RUNS = 1;
/** A plan of more steps than this would take many seconds to compile, and has only drafts. */
const MAX_STEPS = 10_000;
/** A run interprets what is left after this many stretches. */
const MAX_DEPTH = 32;
/** A tensor that has been read with more values than this, such as a loop's counter, is no longer compiled in. */
const MAX_VALUES = 4;
/** A function or a loop's body of fewer steps than this is quicker interpreted. */
const MIN_BODY_STEPS = 6;

/** A plan that has met more keys than this has changing shapes. */
const STEADY_KEYS = 3;
/** How often a key comes before it is compiled, where drafts serve meanwhile. A deep plan's drafts are nearly as fast. */
const WAITS = {deep: 8, changing: 32, deepAndChanging: 1024};

/** Runs a whole plan with no code generated for its shapes. */
export interface Drafter {
  /** True of a plan of many layers that are alike, for which a draft is quicker than the interpreter even once. */
  readonly isDeep: boolean;
  run(frame: Frame, run: Run): Task<void>;
  dispose(): void;
}

let drafterOf: ((plan: Plan, run: Run, isNeeded: boolean) => Drafter | undefined) | undefined;

/** Without this call drafts stay out of a bundle, and shapes that have no program are interpreted. */
export function registerDrafter(given: typeof drafterOf): void {
  drafterOf = given;
}

interface Branch extends Cached {
  stretch: Stretch;
  next: Stage;
}

/** A point between two stretches, with those that have been compiled to go on from it. */
class Stage {
  readonly branches = new ProgramCache<Branch>();
  /** The tensors whose values some stretch has read, with the values seen. */
  readonly reads = new Map<Source, Set<string>>();
  /** The tensors whose values change too often for a stretch to read them. */
  readonly unsettled: Source[] = [];
  /** The slots from earlier that the remaining steps take, and that differ from run to run. */
  readonly varying: number[];
  /** Set once it is freed, so that a run which has waited adds nothing to it. */
  isGone = false;
  hasRun = false;
  drafter?: Drafter;

  constructor(readonly remainder: Remainder) {
    const made = new Set(remainder.steps.map(({slot}) => slot));
    const taken = new Set(remainder.steps.flatMap(({sources}) => sources.map(({slot}) => slot)));
    this.varying = [...taken].filter((slot) => !made.has(slot) && !remainder.fixed.has(slot));
  }

  /** All that a stretch may depend on: shapes, dtypes, branches taken and the values read. */
  keyOf(frame: Frame, context: Context): string {
    const describe = (tensor?: Tensor): unknown =>
      tensor && `${tensor.dtype}[${tensor.shape}]${weightIdOf(tensor, context)}`;
    let key = '';
    for (const slot of this.varying) key += `${frame.slots[slot]?.map(describe)};`;
    for (const [source, seen] of this.reads) {
      const tensor = frame.get(source);
      const values = tensor && tensor.size <= MAX_READ_SIZE ? describeAttributes(numbers(tensor)) : '-';
      if (seen.add(values).size > MAX_VALUES) {
        this.unsettled.push(source);
        this.reads.clear();
        this.branches.clear();
        return this.keyOf(frame, context);
      }
      key += values;
    }
    return key;
  }

  *compile({fetches}: Plan, frame: Frame, run: Run): Work<Branch> {
    const stretch = yield* tracingStretch(this.remainder, this.unsettled, fetches, frame, run);
    for (const source of stretch.reads)
      if (![...this.reads.keys()].some((known) => isSameSource(known, source)))
        this.reads.set(source, new Set());
    const next = new Stage(stretch.rest);
    return {compiled: stretch.compiled, stretch, next, dispose: () => next.dispose()};
  }

  dispose(): void {
    this.isGone = true;
    this.branches.clear();
    this.drafter?.dispose();
  }
}

const roots = new WeakMap<Plan, Stage>();

function rootOf(plan: Plan, {compiled}: Context): Stage {
  const known = roots.get(plan);
  if (known) return known;
  const fixed = new Set(plan.constants.flatMap((constant, slot) => (constant ? [slot] : [])));
  const root = new Stage({steps: plan.steps, fixed});
  roots.set(plan, root);
  compiled.add(plan);
  plan.dispose = (): void => {
    compiled.delete(plan);
    root.dispose();
  };
  return root;
}

function* downloadSmall(stage: Stage, frame: Frame): Task<void> {
  const sources =
    stage.branches.size > 0
      ? [...stage.reads.keys()].map((source) => frame.get(source))
      : stage.varying.flatMap((slot) => frame.slots[slot]);
  for (const tensor of sources) if (tensor && tensor.size <= MAX_READ_SIZE) yield* download(tensor);
}

/** Runs a stretch's program, unless memory is short, and says whether it did. */
function* runStretch(
  {compiled, inputs, results, traced}: Stretch,
  frame: Frame,
  {isAsync, context}: Run,
): Task<boolean> {
  const given = inputs.map((source) => frame.get(source) as Tensor);
  // The runs of a model with tables or states must not overlap.
  const tensors =
    isAsync && context.resources.size === 0
      ? yield* runCachedAsync(compiled, given)
      : runCached(compiled, given);
  if (!tensors) return false;
  for (const [slot, positions] of results)
    frame.set(
      slot,
      positions?.map((position) => tensors[position as number]),
    );
  for (const step of traced) frame.release(step);
  return true;
}

function* runInStretches(plan: Plan, frame: Frame, run: Run): Task<void> {
  let stage = rootOf(plan, run.context);
  const isFirst = stage.branches.size === 0 && backend().compilesAtOnce;
  let wait = isFirst ? 0 : flag('COMPILE_AFTER_RUNS', COMPILE_AFTER_RUNS);
  const root = stage;
  const isLong = plan.steps.length > MAX_STEPS;
  const isChanging = isLong || root.branches.keysMet > STEADY_KEYS;
  const mayDraft = isLong || flag('COMPILE_AFTER_RUNS', COMPILE_AFTER_RUNS) > 0;
  if (mayDraft && !run.isInSlices && !root.isGone && (isChanging || (wait > 0 && !root.hasRun)))
    root.drafter ??= drafterOf?.(plan, run, isChanging);
  const drafter = mayDraft && (isChanging || root.drafter?.isDeep) ? root.drafter : undefined;
  if (drafter)
    wait = Math.max(wait, WAITS[!drafter.isDeep ? 'changing' : isChanging ? 'deepAndChanging' : 'deep']);
  for (let depth = 0; !isLong && depth < MAX_DEPTH && stage.remainder.steps.length > 0; depth++) {
    if (run.isAsync) yield* downloadSmall(stage, frame);
    if (stage.isGone || !canCompile()) break;
    if (run.isInSlices && !stage.branches.has(stage.keyOf(frame, run.context))) {
      const made = yield* stage.compile(plan, frame, run);
      stage.branches.add(stage.keyOf(frame, run.context), made);
      if (stage.isGone) stage.branches.clear();
      if (stage.isGone) break;
    }
    const make = (): Branch => {
      // The stages that follow a new one do not wait, or many stretches would take as many runs to compile.
      wait = 0;
      return finish(stage.compile(plan, frame, run));
    };
    const branch = stage.branches.obtain(() => stage.keyOf(frame, run.context), wait, make);
    if (!branch || !(yield* runStretch(branch.stretch, frame, run))) break;
    yield* interpret(branch.stretch.eager, frame, run);
    stage = branch.next;
  }
  if (drafter && stage === root && !root.isGone) return yield* drafter.run(frame, run);
  const firstRuns = Number(wait > 0 && !stage.hasRun);
  stage.hasRun = true;
  state.firstRuns += firstRuns;
  try {
    yield* interpret(stage.remainder.steps, frame, run);
  } finally {
    state.firstRuns -= firstRuns;
  }
}

/** Runs a plan through the compiler, unless something must see its nodes or kernels one by one. */
export const compiledStretches: Accelerator = (plan, frame, run, isBody) => {
  return canCompile() && !run.observe && (!isBody || plan.steps.length >= MIN_BODY_STEPS)
    ? runInStretches(plan, frame, run)
    : interpret(plan.steps, frame, run);
};
