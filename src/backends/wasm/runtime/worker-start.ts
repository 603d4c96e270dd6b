import {claim, serve, type WorkerSetup} from './worker.js';

export interface Thread {
  terminate(): unknown;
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

/** Starts a worker from text, so that there is no file to host. One that fails to start just never claims work. */
export function startWorker(setup: WorkerSetup): Thread {
  const threads = builtIn<typeof import('node:worker_threads')>('worker_threads');
  if (threads) {
    const source = `(${serve})(process.getBuiltinModule('worker_threads').workerData,${claim})`;
    const worker = new threads.Worker(source, {eval: true, workerData: setup, execArgv: [], env: {}});
    worker.on('error', () => undefined).unref();
    return worker;
  }
  const url = URL.createObjectURL(
    new Blob([`onmessage=e=>(${serve})(e.data,${claim})`], {type: 'text/javascript'}),
  );
  const worker = new Worker(url);
  URL.revokeObjectURL(url);
  worker.postMessage(setup);
  return worker;
}
