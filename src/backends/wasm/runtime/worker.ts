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
  /** What `Module.locate` gives. For machine code that is 0, and then the halves of the function's address. */
  module: 48,
  moduleAddress: 49,
  moduleBytes: 50,
  functionIndex: 51,
  args: 52,
  tasks: 53,
  tasksPerChunk: 54,
  workspace: 55,
  workspaceBytes: 56,
  length: 64,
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
  connection?: Connection;
}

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
  for (let idle = 0; ; idle++) {
    const seen = Atomics.load(control, slots.tickets);
    const chunk = take(control, slots.tickets, thread);
    if (chunk >= 0) {
      try {
        const id = control[slots.module];
        const address = control[slots.moduleAddress] >>> 0;
        if (id && !modules.has(id)) {
          // Growing by nothing brings this thread's view of the memory up to date.
          memory.grow(0);
          const bytes = new Uint8Array(memory.buffer, address, control[slots.moduleBytes]).slice();
          if (modules.size >= 256) modules.clear();
          modules.set(id, new WebAssembly.Instance(new WebAssembly.Module(bytes), {env: {memory}}).exports);
        }
        const start = chunk * control[slots.tasksPerChunk];
        const end = Math.min(start + control[slots.tasksPerChunk], control[slots.tasks]);
        const workspace = (control[slots.workspace] + thread * control[slots.workspaceBytes]) | 0;
        const run = modules.get(id)?.[control[slots.functionIndex]] as
          ((...numbers: number[]) => void) | undefined;
        if (run) run(control[slots.args], start, end, workspace);
        else
          enter(address + 2 ** 32 * control[slots.moduleBytes], control[slots.args], start, end, workspace);
      } catch {
        Atomics.store(control, slots.failed, 1);
      }
      if (Atomics.sub(control, slots.pending, 1) === 1) Atomics.notify(control, slots.pending);
      idle = 0;
    } else if (idle > 10000) {
      // The spin before this bridges the gap between one layer and the next.
      Atomics.add(control, slots.sleepers, 1);
      Atomics.wait(control, slots.tickets, seen);
      Atomics.sub(control, slots.sleepers, 1);
      idle = 0;
    }
  }
}
