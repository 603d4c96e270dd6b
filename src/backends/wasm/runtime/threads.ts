// Calls a generated function over its tasks, on this thread and on whichever workers are free to help.
import {FAULT_ADDRESS} from '../../../codegen/function-builder.js';
import {HAS_MACHINE_CODE, type Module} from '../../../codegen/target.js';
import type {Launch} from '../launch.js';
import {blockSize} from './heap.js';
import type {Block, Residency} from './residency.js';
import {areWorkersRefused, coreCount, startWorker, type Thread} from './worker-start.js';
import {claim, type Connection, SLOTS} from './worker.js';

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

class WorkerLost extends Error {}

let assist: string | undefined;

/** Takes the text of what a worker does with a job in the background. */
export function installAssistance(source: string): void {
  assist = source;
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

/** Waits for the workers that are loading an addon, and lets no other begin: cutting one off aborts the process. */
function awaitConnections(control: Int32Array): void {
  Atomics.store(control, SLOTS.stopped, 1);
  for (let count, waits = 0; (count = Atomics.load(control, SLOTS.connecting)) > 0 && waits < 10_000; waits++)
    Atomics.wait(control, SLOTS.connecting, count, 1);
}

/** A launch's cost, in multiply-adds on four lanes. */
export function costOf({cost = 0, target}: Launch): number {
  return HAS_MACHINE_CODE && target.load ? (2 * cost) / target.lanes : cost;
}

/** How many of a launch's tasks one call does. */
export function tasksPerChunk(launch: Launch): number {
  return Math.ceil((launch.tasks ?? 1) / Math.min(Math.max(costOf(launch) / CHUNK_COST, 1), MAX_CHUNKS));
}

/** What gives a pool's workers jobs of their own. */
export interface Assistance {
  readonly isBusy: boolean;
  onIdle?: () => void;
}

/** The workers that have been started, and the words that they share. */
export interface Pool {
  control: Int32Array;
  workers: Thread[];
  assistance?: Assistance;
}

/** The threads that work on one heap. */
export class Threads {
  pool?: Pool;
  private wanted?: number;
  private connection?: Connection;
  private unsharedCost = 0;
  private aloneUntil = 0;
  private savedMs = 0;
  private readonly workspace: Block = {address: 0, bytes: 0};

  constructor(readonly residency: Residency) {}

  /** This one included. It is 1 where memory cannot be shared or workers are refused. */
  get count(): number {
    const hasThreads = this.residency.heap.shared && !areWorkersRefused();
    return hasThreads ? (this.wanted ??= Math.min(coreCount(), MAX_DEFAULT_THREADS)) : 1;
  }

  set count(count: number) {
    if (count !== this.wanted) this.stopWorkers();
    this.wanted = count;
  }

  /** Has workers call machine code too. */
  connect(connection: Connection): void {
    this.stopWorkers();
    this.connection = connection;
  }

  /** Does all of a launch's tasks, with the arguments that lie at `args`. */
  callFunction(module: Module, index: number, args: number, work: Launch, isAlone = false): void {
    const {tasks = 1, onFault} = work;
    const cost = costOf(work);
    const isMachineCode = HAS_MACHINE_CODE && work.target.load !== undefined;
    const perChunk = tasksPerChunk(work);
    const chunks = Math.ceil(tasks / perChunk);
    if (chunks > 1 && !isAlone && !this.pool && (this.unsharedCost += cost) > STARTING_COST)
      this.start(false);
    const control = chunks > 1 && !isAlone ? this.pool?.control : undefined;
    const stride = blockSize(4 * (work.workspace ?? 0));
    const own = work.workspace
      ? this.residency.enlarge(this.workspace, stride * (control ? this.count : 1)).address
      : 0;

    const isWorthSharing = control && (cost >= WAKING_COST || control[SLOTS.sleepers] === 0);
    if (isWorthSharing && (this.aloneUntil === 0 || performance.now() > this.aloneUntil)) {
      control.set([...module.locate(index), index, args, tasks, perChunk, own, stride], SLOTS.call);
      // Nothing can stop a thread in machine code, and it cannot die there alone: so it is waited for, however late.
      const patience = isMachineCode ? Infinity : PATIENCE + cost / chunks / SLOWEST_RATE;
      this.shareJob(control, chunks, patience, (chunk) =>
        module.call(index, args, chunk * perChunk, Math.min((chunk + 1) * perChunk, tasks), own),
      );
    } else {
      const step = isMachineCode ? tasks : perChunk;
      for (let start = 0; start < tasks; start += step)
        module.call(index, args, start, Math.min(start + step, tasks), own);
    }

    const {ints} = this.residency.heap;
    if (onFault && ints[FAULT_ADDRESS]) {
      ints[FAULT_ADDRESS] = 0;
      onFault(ints.slice(FAULT_ADDRESS + 1, FAULT_ADDRESS + 8));
    }
  }

  /** As `callFunction`, but it says whether no worker died in it. */
  tryFunction(...args: Parameters<Threads['callFunction']>): boolean {
    let tries = 0;
    this.survivingWorkers(() => tries++ === 0 && this.callFunction(...args));
    return tries === 1;
  }

  /** Runs work that can be repeated from its start, and repeats it on this thread alone if a worker dies in it. */
  survivingWorkers(action: () => void): void {
    try {
      action();
    } catch (error) {
      if (!(error instanceof WorkerLost)) throw error;
      this.stopWorkers();
      this.unsharedCost = -Infinity;
      try {
        action();
      } finally {
        this.unsharedCost = 0;
      }
    }
  }

  /** Starts the workers, and if asked one more, which stands in for this thread in background jobs. */
  start(hasExtra: boolean): Pool | undefined {
    if (this.count === 1) return undefined;
    const {control, workers} = (this.pool ??= {
      control: new Int32Array(new SharedArrayBuffer(4 * SLOTS.length)),
      workers: [],
    });
    const {connection, count, residency} = this;
    try {
      for (let thread = workers.length + 1; thread < count + Number(hasExtra); thread++) {
        const setup = {
          memory: residency.heap.memory,
          control,
          slots: SLOTS,
          thread,
          isExtra: thread === count,
          connection,
        };
        workers.push(startWorker(setup, assist));
      }
    } catch {
      // A host that forbids workers leaves all chunks to this thread.
    }
    return this.pool;
  }

  private stopWorkers(): void {
    if (HAS_MACHINE_CODE && this.connection && this.pool) awaitConnections(this.pool.control);
    const {workers = [], assistance} = this.pool ?? {};
    const stop = (): void => workers.forEach((worker) => worker.terminate());
    if (assistance?.isBusy) assistance.onIdle = stop;
    else stop();
    this.pool = undefined;
    this.unsharedCost = 0;
  }

  /** Offers the job that `control` describes to the workers, and takes part until all of its chunks are done. */
  private shareJob(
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
      Atomics.store(control, SLOTS.failed, 1);
      for (done++; claim(control, SLOTS.tickets, 0) >= 0;) done++;
    }
    Atomics.sub(control, SLOTS.pending, done);
    awaitChunks(control, patience);
    const end = performance.now();
    const alone = quickest < Infinity ? SLACK * chunks * quickest : 0;
    const balance = this.savedMs + alone - (end - start);
    this.savedMs = Math.max(0, Math.min(balance, MOST_SAVED_MS));
    this.aloneUntil = balance < 0 ? end + Math.min(ALONE_PER_LOSS * -balance, LONGEST_ALONE_MS) : 0;
  }
}
