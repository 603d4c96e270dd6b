// Finds out which of a plan's remaining steps can be compiled together, by trying them.
import {type Compiled, compiling} from '../../compiler/compile.js';
import {isTraced, type Tracer} from '../../compiler/tracer.js';
import {Untraceable} from '../../compiler/untraceable.js';
import {MAX_COPIED_SIZE, weightOf} from '../../compiler/weight-store.js';
import type {Tensor} from '../../core/tensor.js';
import type {DataId} from '../../core/types.js';
import {finish, type Work} from '../../core/work.js';
import type {Context, Outputs, Run} from '../executor.js';
import {disposeAll, type Frame, runStep} from '../interpreter.js';
import type {Source, Step} from '../plan.js';

/** The most values of an input that may be read while tracing, which makes them part of the cache's key. */
export const MAX_READ_SIZE = 32;

/** What is left to do at some point of a run. */
export interface Remainder {
  steps: Step[];
  /** The slots that hold the same values whenever a run gets here. */
  fixed: Set<number>;
}

/** Steps that run as one program, and those that follow it one by one. */
export interface Stretch {
  compiled: Compiled;
  /** Where the program's inputs are. */
  inputs: Source[];
  /** The inputs whose values it was compiled for. */
  reads: Source[];
  /** The slots that it fills. For each of a slot's outputs, which result it is, if it is there and needed. */
  results: [slot: number, positions?: (number | undefined)[]][];
  traced: Step[];
  eager: Step[];
  rest: Remainder;
}

/** Sees a trace as it ends, while its results and the tensors in its slots are alive. */
export type DraftObserver = (
  tracer: Tracer,
  stretch: Omit<Stretch, 'compiled'>,
  results: Tensor[],
  slots: Frame['slots'],
) => void;

/** A larger subgraph is left out of a draft, and has drafts of its own. */
const MAX_DRAFTED_NODES = 64;

function hasLargeSubgraph({node}: Step): boolean {
  return Object.values(node.subgraphs ?? {}).some(({nodes}) => Object.keys(nodes).length > MAX_DRAFTED_NODES);
}

const weightBuffers = new WeakMap<Context, Set<DataId>>();

/**
 * Tells apart the large tensors that are a model's weights or folds of them, and gives 0 for any other. A loop's body
 * gets its weights as arguments, and takes them for constants by this, so that they are packed once.
 */
export function weightIdOf({size, dataId}: Tensor, context: Context): number {
  if (size <= MAX_COPIED_SIZE) return 0;
  if (!weightBuffers.has(context))
    weightBuffers.set(context, new Set(Object.values(context.weights).map((weight) => weight.dataId)));
  const {id, source} = weightOf(dataId);
  return weightBuffers.get(context)?.has(source) ? id : 0;
}

export function isSameSource(a: Source, b: Source): boolean {
  return a.slot === b.slot && a.index === b.index;
}

/** The interpreter wraps an error to name its node. */
export function isUntraceable(error: unknown): boolean {
  return error instanceof Untraceable || (error instanceof Error && isUntraceable(error.cause));
}

/**
 * Traces every step that can be. One that reads a value which the program computes is left for the next stretch.
 * Any other that a program cannot hold runs after it. Either way, what depends on it is left as well.
 * The values of `unsettled` inputs are not read. With `onDraft` the program is a draft, and only `fixed` slots are constants.
 */
export function traceStretch(...args: Parameters<typeof tracingStretch>): Stretch {
  return finish(tracingStretch(...args));
}

export function* tracingStretch(
  {steps, fixed}: Remainder,
  unsettled: Source[],
  fetches: Source[],
  frame: Frame,
  run: Run,
  onDraft?: DraftObserver,
): Work<Stretch> {
  const stretch: Omit<Stretch, 'compiled'> = {
    inputs: [],
    reads: [],
    results: [],
    traced: [],
    eager: [],
    rest: {steps: [], fixed: new Set(fixed)},
  };
  const slots = frame.slots.slice();
  const seen = new Set(fixed);
  const blocked = new Set<number>();
  const origins = new Map<DataId, Source>();
  const made: Outputs[] = [];
  /** The small computed tensor that the step at hand has tried to read. */
  let awaited: Tensor | undefined;

  const resolve = (tensor?: Tensor): Tensor => {
    if (tensor && !isTraced(tensor)) return tensor;
    const origin = tensor && origins.get(tensor.dataId);
    const isSmall = !!tensor && tensor.size <= MAX_READ_SIZE;
    if (isSmall && !origin) awaited = tensor;
    if (!origin || !isSmall || unsettled.some((source) => isSameSource(source, origin)))
      throw new Untraceable('this node cannot be compiled here.');
    stretch.reads.push(origin);
    return frame.get(origin) as Tensor;
  };

  const tracing = {...run, isAsync: false, isInSlices: false, resolve};

  const collectResults = (tracer: Tracer): Tensor[] => {
    const needed = new Map<number, Set<number>>();
    for (const {slot, index} of [...stretch.eager, ...stretch.rest.steps]
      .flatMap(({sources}) => sources)
      .concat(fetches)) {
      needed.set(slot, (needed.get(slot) ?? new Set<number>()).add(index));
    }
    const tensors: Tensor[] = [];
    for (const {slot} of stretch.traced.filter((step) => needed.has(step.slot))) {
      const outputs = slots[slot]?.map((tensor, index) =>
        needed.get(slot)?.has(index) ? tensor : undefined,
      );
      stretch.results.push([slot, outputs?.map((tensor) => tensor && tensors.push(tensor) - 1)]);
      if (!outputs?.some((tensor) => tensor && isTraced(tensor))) stretch.rest.fixed.add(slot);
    }
    onDraft?.(tracer, stretch, tensors, slots);
    return tensors;
  };

  try {
    const compiled = yield* compiling(
      function* (tracer) {
        const takeAsInput = (slot: number): void => {
          slots[slot] = slots[slot]?.map((real, index) => {
            if (real && !onDraft && weightIdOf(real, run.context)) return real;
            const input = real && tracer.input(real);
            if (input) origins.set(input.dataId, stretch.inputs[stretch.inputs.push({slot, index}) - 1]);
            return input;
          });
        };
        for (const step of steps) {
          yield;
          let fate = stretch.rest.steps;
          if (!step.sources.some(({slot}) => blocked.has(slot))) {
            for (const {slot} of step.sources) if (!seen.has(slot) && seen.add(slot)) takeAsInput(slot);
            tracer.labels = [step.node.name];
            awaited = undefined;
            try {
              if (onDraft && hasLargeSubgraph(step)) resolve();
              made.push((slots[step.slot] = finish(runStep(step, slots, tracing))) ?? []);
              seen.add(step.slot);
              fate = stretch.traced;
            } catch (error) {
              if (!isUntraceable(error)) throw error;
              // A value that the step itself computes, as a function's body may, would never be ready.
              if (!awaited || !step.sources.some(({slot, index}) => slots[slot]?.[index] === awaited))
                fate = stretch.eager;
            }
          }
          fate.push(step);
          if (fate !== stretch.traced) blocked.add(step.slot);
        }
        return collectResults(tracer);
      },
      onDraft && 'draft',
      !run.isInSlices,
    );
    return {...stretch, compiled};
  } finally {
    made.forEach(disposeAll);
  }
}
