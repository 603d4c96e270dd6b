import {fail} from '../../core/errors.js';
import {flag} from '../../core/flags.js';
import type {Run, Task} from '../executor.js';

/** The default of the flag `GRAPH_MAX_LOOP_ITERATIONS`. */
export const MAX_LOOP_ITERATIONS = 100_000;

/** How long an asynchronous run may hold the thread before timers get a turn. */
const SLICE_MILLISECONDS = 20;

const progress = new WeakMap<Run, {iterations: number; since: number}>();

/** Counts an iteration against the run's limit, which nested loops share, and now and then lets timers run. */
export function* nextIteration(run: Run): Task<void> {
  const counted = progress.get(run) ?? {iterations: 0, since: performance.now()};
  progress.set(run, counted);
  const limit = flag('GRAPH_MAX_LOOP_ITERATIONS', MAX_LOOP_ITERATIONS);
  if (++counted.iterations > limit) {
    fail(
      `the model's loops have not ended after ${limit} iterations. To allow more, set the flag GRAPH_MAX_LOOP_ITERATIONS.`,
    );
  }
  if (run.isAsync && performance.now() - counted.since > SLICE_MILLISECONDS) {
    yield new Promise((resolve) => setTimeout(resolve));
    counted.since = performance.now();
  }
}

/** How deep functions and loops may lie inside one another. */
const MAX_NESTING = 100;

const depths = new WeakMap<Run, number>();

/** Runs a function's or a loop's body, and stops a recursion before the stack overflows. */
export function* nested<T>(run: Run, body: Task<T>): Task<T> {
  const depth = depths.get(run) ?? 0;
  if (depth >= MAX_NESTING) fail(`functions and loops are nested more than ${MAX_NESTING} deep.`);
  depths.set(run, depth + 1);
  try {
    return yield* body;
  } finally {
    depths.set(run, depth);
  }
}
