// Calls a generated function over its tasks, on this thread and on whichever workers are free to help.
import {fail} from '../../../core/errors.js';
import {FAULT_ADDRESS} from '../../../codegen/function-builder.js';
import type {Work} from '../launch.js';
import {blockSize, canShareMemory, heap} from './heap.js';
import type {Module} from './module.js';
import {allocate, type Block, free} from './residency.js';
import {areWorkersRefused, coreCount, startWorker, type Thread} from './worker-start.js';
import {claim, SLOTS} from './worker.js';

const MAX_THREADS = 64;
/** More than this seldom helps a model, and each worker costs memory. */
const MAX_DEFAULT_THREADS = 16;
/** The cost of one call. Short calls balance threads, and let the engine switch to optimised code early. */
const CHUNK_COST = 200_000;
/** The cost that a thread does in a millisecond, at the least. */
const SLOWEST_RATE = 5_000_000;
const MAX_CHUNKS = 0x7fff;
/** Below this, waking a worker takes longer than the work. */
const WAKING_COST = 1_000_000;
/** Workers start once this much work could have used them, so that a short program never pays for them. */
const STARTING_COST = 50_000_000;
/** A chunk takes microseconds. After this many waits of `WAIT_MS`, and more for a long one, its worker is dead. */
const PATIENCE = 40;
const WAIT_MS = 50;
/** A worker with no core of its own makes a job slower than this thread alone, which then works alone for so many times the loss. */
const ALONE_PER_LOSS = 16;
const LONGEST_ALONE_MS = 100;
/** What sharing has lately saved is set against a loss, so that one hiccup changes nothing. */
const MOST_SAVED_MS = 30;
/** How much longer than the quickest an ordinary chunk takes. */
const SLACK = 1.1;

let threadsCount: number | undefined;
let pool: {control: Int32Array; workers: Thread[]} | undefined;
let unsharedCost = 0;
let aloneUntil = 0;
let savedMs = 0;
let workspace: Block | undefined;

class WorkerLost extends Error {}

function stopWorkers(): void {
  for (const worker of pool?.workers ?? []) worker.terminate();
  pool = undefined;
  unsharedCost = 0;
}

/** How many threads large kernels use, this one included. It is 1 where memory cannot be shared or workers are refused. */
export function getThreadsCount(): number {
  const hasThreads = canShareMemory() && heap().shared && !areWorkersRefused();
  return hasThreads ? (threadsCount ??= Math.min(coreCount(), MAX_DEFAULT_THREADS)) : 1;
}

/** Sets how many threads large kernels use, at any time. Results do not depend on it. */
export function setThreadsCount(count: number): void {
  if (!Number.isInteger(count) || count < 1 || count > MAX_THREADS) {
    fail(`setThreadsCount: the count must be a whole number from 1 to ${MAX_THREADS}, but is ${count}.`);
  }
  if (count !== threadsCount) stopWorkers();
  threadsCount = count;
}

/** The workers that have been started. */
export function workers(): readonly Thread[] {
  return pool?.workers ?? [];
}

function startWorkers(): void {
  pool = {control: new Int32Array(new SharedArrayBuffer(4 * SLOTS.length)), workers: []};
  try {
    for (let thread = 1; thread < getThreadsCount(); thread++) {
      pool.workers.push(startWorker({memory: heap().memory, control: pool.control, slots: SLOTS, thread}));
    }
  } catch {
    // A host that forbids workers leaves all chunks to this thread.
  }
}

function awaitChunks(control: Int32Array, patience: number): void {
  const mayBlock = typeof document === 'undefined';
  let deadline = 0;
  for (let spins = 0, pending; (pending = Atomics.load(control, SLOTS.pending)) > 0; spins++) {
    if (spins < 4000) continue;
    // Counting waits, where a clock would not, keeps a suspended process from taking its workers for dead.
    if (
      mayBlock
        ? Atomics.wait(control, SLOTS.pending, pending, WAIT_MS) !== 'timed-out'
        : performance.now() < deadline
    )
      continue;
    deadline = performance.now() + WAIT_MS;
    if (patience-- < 0) throw new WorkerLost();
  }
  if (control[SLOTS.failed]) throw new WorkerLost();
}

/** Offers the job that `control` describes to the workers, and takes part until all of its chunks are done. */
function shareJob(
  control: Int32Array,
  chunks: number,
  patience: number,
  runChunk: (chunk: number) => void,
): void {
  const start = performance.now();
  control[SLOTS.pending] = chunks;
  Atomics.store(control, SLOTS.tickets, chunks);
  if (Atomics.load(control, SLOTS.sleepers) > 0) Atomics.notify(control, SLOTS.tickets, chunks - 1);
  let [done, last, quickest] = [0, performance.now(), Infinity];
  try {
    for (let chunk; (chunk = claim(control, SLOTS.tickets, 0)) >= 0; done++) {
      runChunk(chunk);
      const now = performance.now();
      // The last chunk may be short.
      if (chunk < chunks - 1) quickest = Math.min(quickest, now - last);
      last = now;
    }
  } catch {
    // Repeating the work alone throws this again, once no worker can be writing.
    throw new WorkerLost();
  }
  Atomics.sub(control, SLOTS.pending, done);
  awaitChunks(control, patience);
  const end = performance.now();
  const alone = quickest < Infinity ? SLACK * chunks * quickest : 0;
  const balance = savedMs + alone - (end - start);
  savedMs = Math.max(0, Math.min(balance, MOST_SAVED_MS));
  aloneUntil = balance < 0 ? end + Math.min(ALONE_PER_LOSS * -balance, LONGEST_ALONE_MS) : 0;
}

function workspaceAddress(bytes: number): number {
  if (!workspace || workspace.bytes < bytes) {
    const larger = allocate(bytes);
    if (workspace) free(workspace);
    workspace = larger;
  }
  return workspace.address;
}

/** How many of a launch's tasks one call does. */
export function tasksPerChunk({tasks = 1, cost = 0}: Work): number {
  return Math.ceil(tasks / Math.min(Math.max(cost / CHUNK_COST, 1), MAX_CHUNKS));
}

/** Does all of a launch's tasks, with the arguments that lie at `args`. */
export function callFunction(module: Module, index: number, args: number, work: Work): void {
  const {tasks = 1, cost = 0, onFault} = work;
  const run = module.functions[index];
  const perChunk = tasksPerChunk(work);
  const chunks = Math.ceil(tasks / perChunk);
  if (chunks > 1 && !pool && getThreadsCount() > 1 && (unsharedCost += cost) > STARTING_COST) startWorkers();
  const control = chunks > 1 ? pool?.control : undefined;
  const stride = blockSize(4 * (work.workspace ?? 0));
  const own = work.workspace ? workspaceAddress(stride * (control ? getThreadsCount() : 1)) : 0;

  const isWorthSharing = control && (cost >= WAKING_COST || control[SLOTS.sleepers] === 0);
  if (isWorthSharing && (aloneUntil === 0 || performance.now() > aloneUntil)) {
    const {address, bytes} = module.publish();
    control.set([module.id, address, bytes, index, args, tasks, perChunk, own, stride], SLOTS.module);
    shareJob(control, chunks, PATIENCE + cost / chunks / SLOWEST_RATE, (chunk) =>
      run(args, chunk * perChunk, Math.min((chunk + 1) * perChunk, tasks), own),
    );
  } else {
    for (let start = 0; start < tasks; start += perChunk)
      run(args, start, Math.min(start + perChunk, tasks), own);
  }

  if (onFault && heap().ints[FAULT_ADDRESS]) {
    heap().ints[FAULT_ADDRESS] = 0;
    onFault(heap().ints.slice(FAULT_ADDRESS + 1, FAULT_ADDRESS + 8));
  }
}

/** Runs work that can be repeated from its start, and repeats it on this thread alone if a worker dies in it. */
export function survivingWorkers(action: () => void): void {
  try {
    action();
  } catch (error) {
    if (!(error instanceof WorkerLost)) throw error;
    stopWorkers();
    unsharedCost = -Infinity;
    try {
      action();
    } finally {
      unsharedCost = 0;
    }
  }
}
