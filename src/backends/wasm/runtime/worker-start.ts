import {claim, serve, type WorkerSetup} from './worker.js';

export interface Thread {
  terminate(): unknown;
  /** Those of Node.js have these. */
  on?(event: 'message' | 'exit', listener: () => void): unknown;
  ref?(): void;
  unref?(): void;
}

// Asking the process for its modules keeps `node:` imports out of what bundlers see.
function builtIn<T>(name: string): T | undefined {
  return globalThis.process?.getBuiltinModule?.(name) as T | undefined;
}

export function coreCount(): number {
  return (
    builtIn<typeof import('node:os')>('os')?.availableParallelism() ??
    globalThis.navigator?.hardwareConcurrency ??
    1
  );
}

/** A refusal comes at once, so a worker that takes longer than this to start is not waited for. */
const REFUSAL_MS = 50;

let isRefused = false;

/** Says whether a page has been seen to refuse workers, as by its content security policy. */
export function areWorkersRefused(): boolean {
  return isRefused;
}

function startWebWorker(source: string): Worker {
  const url = URL.createObjectURL(new Blob([source], {type: 'text/javascript'}));
  try {
    return new Worker(url);
  } finally {
    URL.revokeObjectURL(url);
  }
}

/** Finds out whether a page may start workers. Most browsers refuse by an event, so only a trial can tell. */
export function tryWorker(): Promise<unknown> | undefined {
  if (builtIn('worker_threads')) return undefined;
  if (typeof Worker !== 'function') return void (isRefused = true);
  const trial = new Promise((onmessage, onerror) =>
    Object.assign(startWebWorker('postMessage(0);close()'), {onmessage, onerror}),
  ).catch(() => (isRefused = true));
  return Promise.race([trial, new Promise((resolve) => setTimeout(resolve, REFUSAL_MS))]);
}

/** Starts a worker from text, so that there is no file to host. One that fails to start just never claims work. */
export function startWorker(setup: WorkerSetup, assist?: string): Thread {
  const threads = builtIn<typeof import('node:worker_threads')>('worker_threads');
  if (threads) {
    const source = `const t=process.getBuiltinModule('worker_threads');(${serve})(t.workerData,${claim},()=>t.parentPort.postMessage(0),${assist},${setup.connection?.source})`;
    const worker = new threads.Worker(source, {eval: true, workerData: setup, execArgv: [], env: {}});
    worker.on('error', () => undefined).unref();
    return worker;
  }
  const worker = startWebWorker(`onmessage=e=>(${serve})(e.data,${claim},()=>postMessage(0),${assist})`);
  worker.postMessage(setup);
  return worker;
}
