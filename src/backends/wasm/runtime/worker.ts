// What threads share, and the loop that a worker runs.

/** The words of the control block. Those that threads write often lie on cache lines of their own. */
export const SLOTS = {
  /** The unclaimed chunks of the job: the first in the high half, and one past the last in the low half. */
  tickets: 0,
  /** Chunks that are not finished. */
  pending: 16,
  /** Workers that are asleep. */
  sleepers: 32,
  /** Set by a worker whose chunk threw. */
  failed: 33,
  /** Workers that are making their connection, and whether they have been told to stop. */
  connecting: 34,
  stopped: 35,
  /** The seven words that `RunChunk` reads. */
  call: 48,
  workspace: 55,
  workspaceBytes: 56,
  /** For each thread, the address of a job that it has been given and has not taken. */
  mail: 64,
  length: 144,
};

/** Calls the machine code at an address. */
export type MachineCall = (
  address: number,
  args: number,
  start: number,
  end: number,
  workspace: number,
) => void;

/** The text of a function that gives a thread its `MachineCall`, and what that takes. */
export interface Connection {
  source: string;
  argument: unknown;
}

export interface WorkerSetup {
  memory: WebAssembly.Memory;
  control: Int32Array;
  slots: typeof SLOTS;
  thread: number;
  /** Set for the one that stands in for the calling thread, and so takes only background jobs. */
  isExtra: boolean;
  connection?: Connection;
}

/**
 * Does a chunk of the call that some words describe, and says whether it could. They are what `Module.locate` gives, which
 * for machine code is 0 and the halves of an address; the function's index; its arguments; the tasks; and those of a chunk.
 */
export type RunChunk = (words: Int32Array, at: number, chunk: number, workspace: number) => boolean;

type Assist = (
  memory: WebAssembly.Memory,
  address: number,
  thread: number,
  take: typeof claim,
  runChunk: RunChunk,
) => void;

// The two functions below reach a worker as text, so they refer to nothing outside themselves.

/**
 * Takes a chunk, or gives -1 if none is left. Even threads take from the front and odd ones from the back, so
 * that each finds much of its input in its own cache, where it left it in the job before.
 */
export function claim(control: Int32Array, slot: number, thread: number): number {
  for (;;) {
    const tickets = Atomics.load(control, slot);
    if (tickets >> 16 >= (tickets & 0xffff)) return -1;
    if (Atomics.compareExchange(control, slot, tickets, tickets + (thread & 1 ? -1 : 0x10000)) === tickets) {
      return thread & 1 ? (tickets & 0xffff) - 1 : tickets >> 16;
    }
  }
}

/** Does chunks for ever. A job cannot end while a chunk of it is claimed, so it is read only after the claim. */
export function serve(
  setup: WorkerSetup,
  take: typeof claim,
  answer: () => void,
  assist?: Assist,
  connect?: (argument: unknown) => MachineCall,
): void {
  const {memory, control, slots, thread} = setup;
  let enter: MachineCall;
  Atomics.add(control, slots.connecting, 1);
  try {
    if (Atomics.load(control, slots.stopped)) return;
    enter = connect?.(setup.connection?.argument) as MachineCall;
  } finally {
    Atomics.sub(control, slots.connecting, 1);
  }
  const modules = new Map<number, WebAssembly.Exports>();
  const runChunk: RunChunk = (words, at, chunk, workspace) => {
    try {
      const [id, address, bytes, args] = [words[at], words[at + 1] >>> 0, words[at + 2], words[at + 4]];
      if (id && !modules.has(id)) {
        // Growing by nothing brings this thread's view of the memory up to date.
        memory.grow(0);
        const code = new Uint8Array(memory.buffer, address, bytes).slice();
        if (modules.size >= 256) modules.clear();
        modules.set(id, new WebAssembly.Instance(new WebAssembly.Module(code), {env: {memory}}).exports);
      }
      const start = chunk * words[at + 6];
      const end = Math.min(start + words[at + 6], words[at + 5]);
      const run = modules.get(id)?.[words[at + 3]] as ((...numbers: number[]) => void) | undefined;
      if (run) run(args, start, end, workspace);
      else enter(address + 2 ** 32 * bytes, args, start, end, workspace);
      return true;
    } catch {
      return false;
    }
  };
  const mail = slots.mail + thread;
  for (let idle = 0; ; idle++) {
    if (setup.isExtra) Atomics.wait(control, mail, 0);
    const seen = Atomics.load(control, slots.tickets);
    const job = Atomics.load(control, mail) && Atomics.exchange(control, mail, 0);
    const chunk = job || setup.isExtra ? -1 : take(control, slots.tickets, thread);
    if (job) {
      assist?.(memory, job, thread, take, runChunk);
      answer();
      idle = 0;
    } else if (chunk >= 0) {
      const workspace = (control[slots.workspace] + thread * control[slots.workspaceBytes]) | 0;
      if (!runChunk(control, slots.call, chunk, workspace)) Atomics.store(control, slots.failed, 1);
      if (Atomics.sub(control, slots.pending, 1) === 1) Atomics.notify(control, slots.pending);
      idle = 0;
    } else if (idle > 10000 && !setup.isExtra) {
      // The spin before this bridges the gap between one layer and the next.
      Atomics.add(control, slots.sleepers, 1);
      Atomics.wait(control, slots.tickets, seen);
      Atomics.sub(control, slots.sleepers, 1);
      idle = 0;
    }
  }
}
