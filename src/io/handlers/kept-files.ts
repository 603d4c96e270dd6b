// `cache: true`: a model's files stay in the browser's Cache Storage, and are used while the server says they are current.
import {fail} from '../../core/errors.js';
import type {LoadOptions} from '../types.js';
import type {Requester} from './requests.js';

const CACHE_NAME = 'tenon-models';

/** Another origin shows its `ETag` only if it chooses to. A server that compresses may mark one as weak. */
function versionOf({headers}: Response): string | undefined {
  return (headers.get('etag') ?? headers.get('last-modified'))?.replace(/^W\//, '');
}

/**
 * Runs a load whose requests go through the cache. Files of two versions never meet: new ones are stored only once the
 * whole model has opened, and a load is either all checked with the server or, if that cannot be reached, all unchecked.
 */
export async function keepingFiles<Model>(
  options: LoadOptions,
  load: (options: LoadOptions & {requester?: Requester}) => Promise<Model>,
): Promise<Model> {
  const warn = (error: unknown): undefined => void console.warn(`The model is not cached: ${error}`);
  const cache = await (async (): Promise<Cache> => caches.open(CACHE_NAME))().catch(warn);
  if (!cache) return load(options);
  const fresh = new Map<string, Response>();
  let isOnline: boolean | undefined;

  const requester: Requester = async (url, send) => {
    const kept = await cache.match(url);
    if (isOnline === false) return kept ?? fail('the server cannot be reached, and this file is not cached');
    // A conditional GET would need a preflight, which few hosts allow. Some allow no HEAD either.
    const head = kept && (await send({method: 'HEAD', cache: 'no-cache'}).catch(() => undefined));
    if (head) isOnline = true;
    if (kept && head?.ok && versionOf(head) && versionOf(head) === versionOf(kept)) return kept;
    const response = await send({cache: 'no-cache'}).catch((error) => {
      if (!kept || isOnline || options.requestInit?.signal?.aborted) throw error;
    });
    isOnline = Boolean(response);
    if (!response) return kept as Response;
    if (response.ok) fresh.set(url, response.clone());
    return response;
  };

  const model = await load({...options, requester});
  if (isOnline === undefined) warn('it did not come from a URL.');
  const store = async (): Promise<void> => {
    for (const url of fresh.keys()) await cache.delete(url);
    for (const [url, response] of fresh) await cache.put(url, response);
  };
  await store().catch(warn);
  return model;
}
