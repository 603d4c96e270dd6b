// Runs a list of launches on the workers alone, while the calling thread goes on. No thread leads: each walks the list,
// takes chunks of a launch while there are any, and waits for the others' before it goes to the next.
import type {Module} from '../../../codegen/target.js';
import type {Work} from '../../../core/work.js';
import type {Launch} from '../launch.js';
import {blockSize, type Heap} from './heap.js';
import {type Assistance, type Pool, tasksPerChunk, type Threads} from './threads.js';
import type {Thread} from './worker-start.js';
import {type claim, type RunChunk, SLOTS} from './worker.js';

/** The words of a job: those at its start, and then those of each launch, whose first is on a cache line of its own. */
const JOB = {
  count: 0,
  failed: 1,
  workspace: 2,
  workspaceBytes: 3,
  length: 32,
  tickets: 0,
  pending: 1,
  call: 16,
};

/** Does its share of the job at an address. This reaches a worker as text, so it refers to nothing outside itself. */
function assist(
  memory: WebAssembly.Memory,
  address: number,
  thread: number,
  take: typeof claim,
  runChunk: RunChunk,
  words: typeof JOB,
): void {
  // Growing by nothing brings this thread's view of the memory up to date.
  memory.grow(0);
  const job = new Int32Array(memory.buffer, address >>> 0);
  const workspace = (job[words.workspace] + thread * job[words.workspaceBytes]) | 0;
  for (let at = words.length; at <= job[words.count] * words.length; at += words.length) {
    for (let chunk; (chunk = take(job, at + words.tickets, thread)) >= 0;) {
      if (!runChunk(job, at + words.call, chunk, workspace)) Atomics.store(job, words.failed, 1);
      if (Atomics.sub(job, at + words.pending, 1) === 1) Atomics.notify(job, at + words.pending);
    }
    for (let spins = 0, pending; (pending = Atomics.load(job, at + words.pending)) > 0; spins++) {
      if (Atomics.load(job, words.failed)) return;
      if (spins > 10000) Atomics.wait(job, at + words.pending, pending, 50);
    }
  }
}

/** A job that no worker has taken by then is done by the caller. */
const TAKING_MS = 2000;

interface Job {
  address: number;
  /** The threads that it has been given to, and that have not answered. */
  threads: Set<number>;
  timer?: ReturnType<typeof setTimeout>;
  /** Told whether it was done. */
  settle(isDone: boolean): void;
}

/** Gives a pool's workers their jobs. A lone job gets them all, and waiting ones share them out. */
class Dispatcher implements Assistance {
  private readonly waiting: Job[] = [];
  private readonly jobs = new Map<number, Job>();
  private readonly lost = new Set<number>();
  private wakings = 0;
  onIdle?: () => void;

  constructor(
    private readonly pool: Pool,
    private readonly heap: Heap,
  ) {
    pool.workers.forEach((worker, at) =>
      listen(worker, (isAlive) => {
        if (!isAlive) this.lost.add(at + 1);
        this.answered(at + 1, isAlive);
      }),
    );
  }

  get isBusy(): boolean {
    return this.jobs.size + this.waiting.length > 0;
  }

  run(address: number): Promise<boolean> {
    return new Promise((settle) => {
      this.waiting.push({address, threads: new Set(), settle});
      this.dispatch();
    });
  }

  private dispatch(): void {
    const {control, workers} = this.pool;
    const idle = workers
      .map((_, at) => at + 1)
      .filter((thread) => !this.jobs.has(thread) && !this.lost.has(thread));
    if (this.lost.size === workers.length) for (const job of this.waiting.splice(0)) job.settle(false);
    const started = this.waiting.splice(0, idle.length);
    for (const job of started) job.timer = setTimeout(() => this.withdraw(job), TAKING_MS);
    for (const [at, thread] of started.length > 0 ? idle.entries() : []) {
      const job = started[at % started.length];
      job.threads.add(thread);
      this.jobs.set(thread, job);
      workers[thread - 1].ref?.();
      Atomics.store(control, SLOTS.mail + thread, job.address);
      Atomics.notify(control, SLOTS.mail + thread);
    }
    // A worker sleeps while the tickets stay as they are. These offer no chunk.
    if (started.length > 0) Atomics.store(control, SLOTS.tickets, (1 + (this.wakings++ % 0x7fff)) << 16);
    if (started.length > 0) Atomics.notify(control, SLOTS.tickets);
    if (!this.isBusy) this.onIdle?.();
  }

  private release(job: Job, thread: number): void {
    job.threads.delete(thread);
    this.jobs.delete(thread);
    this.pool.workers[thread - 1].unref?.();
  }

  private answered(thread: number, isAlive: boolean): void {
    const job = this.jobs.get(thread);
    if (!job) return;
    // A worker that has died in a job may have held a chunk.
    if (!isAlive && !Atomics.exchange(this.pool.control, SLOTS.mail + thread, 0))
      Atomics.store(this.heap.ints, job.address / 4 + JOB.failed, 1);
    this.release(job, thread);
    this.withdraw(job);
  }

  /** Takes a job back from the workers that have not begun on it, and ends it if no other is left. */
  private withdraw(job: Job): void {
    for (const thread of job.threads)
      if (Atomics.exchange(this.pool.control, SLOTS.mail + thread, 0)) this.release(job, thread);
    if (job.threads.size === 0) {
      clearTimeout(job.timer);
      const words = this.heap.ints.subarray(job.address / 4);
      job.settle(
        !words[JOB.failed] && Atomics.load(words, words[JOB.count] * JOB.length + JOB.pending) === 0,
      );
    }
    this.dispatch();
  }
}

/** Calls back with true when a worker has finished a job, and with false if it has died. */
function listen(worker: Thread, told: (isAlive: boolean) => void): void {
  if (!worker.on)
    return void Object.assign(worker, {onmessage: () => told(true), onerror: () => told(false)});
  worker.on('message', () => told(true));
  worker.on('exit', () => told(false));
  worker.unref?.();
}

/** One call of a module's function, with the address of its arguments. */
export interface Errand {
  module: Module;
  functionIndex: number;
  args: number;
  launch: Launch;
}

/** Has the workers do some calls in order, and says whether they did. */
export function* runInBackground(threads: Threads, errands: Errand[]): Work<boolean> {
  const {residency} = threads;
  const pool = threads.start(true);
  if (!pool?.workers.length) return false;
  const dispatcher = (pool.assistance ??= new Dispatcher(pool, residency.heap)) as Dispatcher;
  const calls = errands.filter(({launch}) => launch.tasks !== 0);
  if (calls.length === 0) return true;
  const stride = blockSize(4 * Math.max(...calls.map(({launch}) => launch.workspace ?? 0)));
  const tableBytes = 4 * JOB.length * (1 + calls.length);
  const block = residency.allocate(tableBytes + stride * (pool.workers.length + 1));
  try {
    const words = new Int32Array(tableBytes / 4);
    words.set([calls.length, 0, block.address + tableBytes, stride]);
    calls.forEach(({module, functionIndex, args, launch}, index) => {
      const [at, perChunk] = [JOB.length * (1 + index), tasksPerChunk(launch)];
      words[at + JOB.tickets] = words[at + JOB.pending] = Math.ceil((launch.tasks ?? 1) / perChunk);
      words.set(
        [...module.locate(functionIndex), functionIndex, args, launch.tasks ?? 1, perChunk],
        at + JOB.call,
      );
    });
    residency.heap.ints.set(words, block.address / 4);
    return (yield dispatcher.run(block.address)) as boolean;
  } finally {
    residency.free(block);
  }
}

export const ASSIST_SOURCE = `(...all)=>(${assist})(...all,${JSON.stringify(JOB)})`;
