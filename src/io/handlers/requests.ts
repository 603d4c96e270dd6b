import {fail, messageOf} from '../../core/errors.js';
import {env} from '../../core/flags.js';
import type {LoadOptions, RequestDetails} from '../types.js';

/** A URL as errors show it: without its query, which may hold a secret. */
export function showUrl(url: string): string {
  return url.split('?')[0].replace(/\/\/[^/]*@/, '//');
}

/** Runs a step of a request. The network's errors do not say which URL failed, so this does. */
export async function naming<T>(url: string, step: () => Promise<T>): Promise<T> {
  try {
    return await step();
  } catch (cause) {
    if (!(cause instanceof Error) || /^(Abort|Timeout)Error$/.test(cause.name)) throw cause;
    const detail = cause.cause ? ` (${messageOf(cause.cause)})` : '';
    throw new Error(`The request for ${showUrl(url)} failed: ${cause.message}${detail}.`, {cause});
  }
}

/** Answers in place of the network, which `send` asks. */
export type Requester = (url: string, send: (init?: RequestInit) => Promise<Response>) => Promise<Response>;

/** Sends a request, and refuses any answer but a success. */
export async function request(
  url: string,
  options: LoadOptions & {requester?: Requester},
  details?: RequestDetails,
): Promise<Response> {
  const {fetchFunc, requester, requestInit = {}} = options;
  const send = async (more?: RequestInit): Promise<Response> => {
    const init = more ? {...requestInit, ...more} : requestInit;
    return fetchFunc ? fetchFunc(url, init) : env().platform.fetch(url, init, details);
  };
  const response = await naming(url, () => requester?.(url, send) ?? send());
  if (response.ok === false) {
    response.body?.cancel?.().catch(() => undefined);
    fail(`The request for ${showUrl(url)} failed with status ${response.status}.`);
  }
  return response;
}

/** The bytes at a URL. `onAnswer` is called once the server has answered, before they are read. */
export async function fetchShard(
  url: string,
  options: LoadOptions,
  onAnswer?: () => void,
): Promise<ArrayBuffer> {
  const response = await request(url, options, {isBinary: true});
  onAnswer?.();
  return naming(url, () => response.arrayBuffer());
}
