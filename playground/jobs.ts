// What the page asks of a worker, and what comes back.
import type {StepTime} from '../src/cli/portable/measuring.js';
import type {OpenModel} from '../src/cli/portable/models.js';
import type {PortInfo} from '../src/graph/graph.js';
import type {Files, Source} from './files.js';

/** With no backend, the model is only opened. */
export interface Job {
  source: Source;
  backend?: string;
  picture?: ImageData;
  range?: number[];
}

export interface Input extends PortInfo {
  takesPicture: boolean;
  defaultRange: number[];
}

export interface Description extends Omit<OpenModel, 'run' | 'inputs'> {
  inputs: Input[];
  /** The files that it has read, by the paths that it knows them by. */
  used: Files;
}

export interface Output extends PortInfo {
  shape: number[];
  values: Float32Array | Int32Array | Uint8Array | string[];
}

export interface Timing {
  status?: string;
  median?: number;
  firstRun?: number;
  threads?: number;
  isSoftware?: boolean;
}

export interface Answer {
  description?: Description;
  outputs?: Output[];
  /** That of the input that took the picture. */
  pictureShape?: number[];
  steps?: StepTime[];
  timing?: Timing;
  error?: string;
  /** The files that the model names and that it was not given. */
  missing?: string[];
  isDone?: boolean;
}

/** A backend that needs longer than this for its few runs is stopped. */
const PATIENCE_SECONDS = 30;

/** Gives a job to a new worker, so that no backend or model inherits from another. */
export function work(job: Job, signal: AbortSignal, onAnswer: (answer: Answer) => void): Promise<void> {
  signal.throwIfAborted();
  const worker = new Worker('worker.js', {type: 'module'});
  const stop = job.backend ? AbortSignal.any([signal, AbortSignal.timeout(1000 * PATIENCE_SECONDS)]) : signal;
  return new Promise<void>((resolve, reject) => {
    stop.addEventListener('abort', () => reject(new Error(`stopped after ${PATIENCE_SECONDS} seconds`)));
    worker.onerror = ({message}) => reject(new Error(message ?? 'The worker cannot start. Reload the page.'));
    worker.onmessage = ({data}: MessageEvent<Answer>) => {
      if (!stop.aborted) onAnswer(data);
      if (data.error) reject(new Error(data.error));
      if (data.isDone) resolve();
    };
    worker.postMessage(job);
  }).finally(() => worker.terminate());
}
