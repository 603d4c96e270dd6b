import {fail} from '../../../core/errors.js';
import {EagerCalls} from './eager-calls.js';
import {EagerCode} from './eager-launcher.js';
import {type Block, Residency} from './residency.js';
import {Threads} from './threads.js';

export const MAX_THREADS = 64;

/** One wasm memory, with the threads and the code that work on it. */
export class Runtime {
  readonly residency = new Residency();
  readonly heap = this.residency.heap;
  readonly threads = new Threads(this.residency);
  readonly code = new EagerCode(this.threads);
  readonly calls = new EagerCalls(this.code);
  /** Programs run one at a time, so all share one arena, which is as large as the largest of them needs. */
  readonly arena: Block = {address: 0, bytes: 0};
  readonly programs = new Set<{arenaBytes?: number}>();
}

let shared: Runtime | undefined;
let threadsCount: number | undefined;

/** The runtime of every wasm backend in this thread: a memory reserves 4 GiB of addresses, and is slow to give them back. */
export function sharedRuntime(): Runtime {
  if (!shared) {
    shared = new Runtime();
    if (threadsCount) shared.threads.count = threadsCount;
  }
  return shared;
}

/** How many threads large kernels use, this one included. It is 1 where memory cannot be shared or workers are refused. */
export function getThreadsCount(): number {
  return typeof WebAssembly === 'object' ? sharedRuntime().threads.count : 1;
}

/**
 * Sets how many threads large kernels use, at any time. Results do not depend on it.
 * @example
 * tf.setThreadsCount(1);
 * tf.getThreadsCount(); // 1
 */
export function setThreadsCount(count: number): void {
  if (!Number.isInteger(count) || count < 1 || count > MAX_THREADS) {
    fail(`setThreadsCount: the count must be a whole number from 1 to ${MAX_THREADS}, but is ${count}.`);
  }
  threadsCount = count;
  if (shared) shared.threads.count = count;
}
