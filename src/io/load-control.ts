// The options of a load that span all its requests: `signal` and `cache`.
import {keepingFiles} from './handlers/kept-files.js';
import type {LoadOptions} from './types.js';

/**
 * Runs a load. An abort rejects at once, with the signal's reason, whatever the load waits for. A model that is finished
 * after that is discarded.
 */
export function controlled<Model>(
  given: LoadOptions | undefined,
  load: (options: LoadOptions) => Promise<Model>,
  discard: (model: Model) => unknown,
): Promise<Model> {
  const {signal, cache, ...options} = given ?? {};
  return new Promise((resolve, reject) => {
    const abort = (): void => reject(signal?.reason);
    if (signal?.aborted) return abort();
    if (signal) {
      const other = options.requestInit?.signal;
      options.requestInit = {
        ...options.requestInit,
        signal: other ? AbortSignal.any([signal, other]) : signal,
      };
      signal.addEventListener('abort', abort);
    }
    (cache ? keepingFiles(options, load) : load(options))
      .then((model) => (signal?.aborted ? discard(model) : resolve(model)), reject)
      .finally(() => signal?.removeEventListener('abort', abort));
  });
}
