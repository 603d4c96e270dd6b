// Long work is a generator, so that the same code runs at once, or in slices between which a page or a server goes on.
import {endScope, startScope} from './scopes.js';
import {state} from './state.js';

/** A bare `yield` is a place where it may pause, and gives true if it runs in slices. It yields a promise only if it may wait. */
export type Work<T> = Generator<Promise<unknown> | undefined, T, unknown>;

/** Does work that does not wait. */
export function finish<T>(work: Work<T>): T {
  for (;;) {
    const {done, value} = work.next();
    if (done) return value;
  }
}

/** Does work, and waits for the promises that it yields. `around` is called for each step. */
export async function finishAsync<T>(work: Work<T>, around = <R>(step: () => R): R => step()): Promise<T> {
  let result = around(() => work.next());
  while (!result.done) {
    result = result.value
      ? await result.value.then(
          (value) => around(() => work.next(value)),
          (error) => around(() => work.throw(error)),
        )
      : around(() => work.next());
  }
  return result.value;
}

/** `scoped`, for work that waits only in slices. */
export function* scopedWork<T>(work: Work<T>): Work<T> {
  let result: T | undefined;
  startScope();
  try {
    return (result = yield* work);
  } finally {
    endScope(result);
  }
}

/** How long a slice goes on before it pauses at the next chance. */
const SLICE_MS = 4;

/** Waits for what else has queued up. A timer would be delayed, and a frame does not come in a hidden page. */
function nextTask(): Promise<unknown> {
  return new Promise((resolve) => {
    if (typeof setImmediate === 'function') return void setImmediate(resolve);
    const {port1, port2} = new MessageChannel();
    port1.onmessage = (): void => resolve(port1.close());
    port2.postMessage(0);
  });
}

function* pausing<T>(work: Work<T>): Work<T> {
  let resume = (): IteratorResult<Promise<unknown> | undefined, T> => work.next();
  for (let start = performance.now(); ;) {
    const {done, value} = resume();
    if (done) return value;
    resume = (): ReturnType<typeof resume> => work.next(true);
    if (!value && performance.now() - start < SLICE_MS) continue;
    try {
      const answer = yield value ?? nextTask();
      if (value) resume = (): ReturnType<typeof resume> => work.next(answer);
    } catch (error) {
      resume = (): ReturnType<typeof resume> => work.throw(error);
    }
    start = performance.now();
  }
}

/** Does work in short slices. It has scopes and a trace of its own, and stays on the backend that is active now. */
export function inSlices<T>(work: Work<T>): Promise<T> {
  const {backend, backendName} = state;
  const own = {
    backend,
    backendName,
    tracked: [],
    scopeStarts: [],
    tapes: [],
    launch: undefined,
    tracer: undefined,
    kernelDepth: 0,
    firstRuns: 0,
  };
  const swap = (): void => {
    const [first, second] = [own, state] as Record<string, unknown>[];
    for (const name in own) [first[name], second[name]] = [second[name], first[name]];
  };
  return finishAsync(pausing(work), (step) => {
    swap();
    try {
      return step();
    } finally {
      swap();
    }
  });
}
