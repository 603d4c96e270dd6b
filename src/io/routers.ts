// From a URL to the handler that loads or saves there.
import {fail} from '../core/errors.js';
import {browserDownloads} from './handlers/browser-files.js';
import {http} from './handlers/http.js';
import {indexedDBHandler} from './handlers/indexed-db.js';
import {localStorageHandler} from './handlers/local-storage.js';
import type {IOHandler, IORouter, LoadOptions} from './types.js';

type Url = string | string[];
type HandlerFactory = (path: string, options?: LoadOptions) => IOHandler;

const loadRouters: IORouter[] = [];
const saveRouters: IORouter[] = [];
let fileHandler: HandlerFactory | undefined;

/** Makes paths and `file://` URLs work, where there is a file system. */
export function installFileSystem(factory: HandlerFactory): void {
  fileHandler = factory;
}

/** Teaches loading a new kind of URL. It goes before Tenon's own. */
export function registerLoadRouter(router: IORouter): void {
  loadRouters.push(router);
}

/** Teaches saving a new kind of URL. It goes before Tenon's own. */
export function registerSaveRouter(router: IORouter): void {
  saveRouters.push(router);
}

/** The scheme of a URL, and what follows its `://`. A plain path has neither. */
export function splitScheme(url: string): [scheme?: string, path?: string] {
  const match = /^([a-z][a-z\d+.-]*):\/\/(.*)/is.exec(url);
  return match ? [match[1].toLowerCase(), match[2]] : [];
}

function ownHandler(url: string, options?: LoadOptions): IOHandler | undefined {
  const [scheme, path] = splitScheme(url);
  if (scheme === 'http' || scheme === 'https') return http(url, options);
  if (scheme === 'file') return fileHandler?.(url, options);
  if (scheme === 'downloads') return browserDownloads(path as string);
  const store = scheme === 'indexeddb' ? indexedDBHandler : scheme === 'localstorage' && localStorageHandler;
  return store ? store(path || fail(`${url} names no model.`)) : undefined;
}

function route(routers: IORouter[], method: keyof IOHandler, url: Url, options?: LoadOptions): IOHandler[] {
  const handlers = routers.flatMap((router) => router(url, options) ?? []);
  if (handlers.length > 0 || typeof url !== 'string') return handlers;
  const own = ownHandler(url, options);
  return own?.[method] ? [own] : [];
}

/** The handlers that can load from a URL. */
export function getLoadHandlers(url: Url, loadOptions?: LoadOptions): IOHandler[] {
  return route(loadRouters, 'load', url, loadOptions);
}

/** The handlers that can save to a URL. */
export function getSaveHandlers(url: Url): IOHandler[] {
  return route(saveRouters, 'save', url);
}

function only(url: string, handlers: IOHandler[]): IOHandler | undefined {
  return handlers.length > 1 ? fail(`${handlers.length} routers claim ${url}.`) : handlers[0];
}

/** The handler for what a user asks to load: a handler, a URL, a path in Node.js, or a relative URL in a browser. */
export function findLoadHandler(
  source: string | URL | IOHandler,
  loadOptions?: LoadOptions,
): Required<Pick<IOHandler, 'load'>> {
  const options = loadOptions ?? {};
  if (typeof source !== 'string' && !(source instanceof URL)) {
    if (typeof source?.load !== 'function')
      fail('A model is loaded from a URL, a path, or a handler with load().');
    return source as Required<IOHandler>;
  }
  const url = options.fromTFHub
    ? `${`${source}`.replace(/\/$/, '')}/model.json?tfjs-format=file`
    : `${source}`;
  const isPath = !/^[a-z][a-z\d+.-]+:/i.test(url) && !options.fetchFunc;
  const handler =
    only(url, getLoadHandlers(url, options)) ?? (isPath && fileHandler ? fileHandler : http)(url, options);
  return handler as Required<IOHandler>;
}

/** The handler for where a user asks to save: a handler, a URL, or a path in Node.js. */
export function findSaveHandler(target: string | URL | IOHandler): Required<Pick<IOHandler, 'save'>> {
  if (typeof target !== 'string' && !(target instanceof URL)) {
    if (typeof target?.save !== 'function')
      fail('A model is saved to a URL, a path, or a handler with save().');
    return target as Required<IOHandler>;
  }
  const url = `${target}`;
  const handler = only(url, getSaveHandlers(url)) ?? (splitScheme(url)[0] ? undefined : fileHandler?.(url));
  return (handler ?? fail(`Nothing can save to '${url}'.`)) as Required<IOHandler>;
}
