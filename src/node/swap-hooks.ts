// Sends the imports that a table names to Tenon, through whichever hooks the runtime has.
import Module, {createRequire} from 'node:module';
import {pathToFileURL} from 'node:url';
import {fail} from '../core/errors.js';
import {lookUpSwap, SWAPPABLE, type SwapTable} from './swap-table.js';

type ResolveFilename = (specifier: string, ...rest: unknown[]) => string;
type Resolved = {url: string; shortCircuit?: boolean};
type Context = {conditions: Iterable<string>};
type Resolve = (specifier: string, context: Context) => Resolved;

/** Node.js has `registerHooks` from 22.15, and Deno has only that. */
interface Loader {
  _resolveFilename: ResolveFilename;
  register?(url: string): void;
  registerHooks?(hooks: {
    resolve(specifier: string, context: Context, next: Resolve): Resolved;
    load?: typeof loadAsUsual;
  }): void;
}

interface BunBuilder {
  onResolve(
    options: {filter: RegExp},
    resolve: (request: {path: string}) => {path: string} | undefined,
  ): void;
}

declare const Bun: {plugin(plugin: {name: string; setup(builder: BunBuilder): void}): void};

function loadAsUsual(url: string, context: object, next: (url: string, context: object) => object): object {
  return next(url, context);
}

const loader = Module as unknown as Loader;

/** The CommonJS file of each entry in the table, in this copy of Tenon, wherever the importing package lies. */
function entryFiles(table: SwapTable): Record<string, string> {
  const {resolve} = createRequire(import.meta.url);
  return Object.fromEntries(
    table.flatMap(([, swap]) => ('entry' in swap ? [[swap.entry, resolve(swap.entry)]] : [])),
  );
}

function importedUrl(file: string): string {
  return pathToFileURL(file.replace(/cjs$/, 'mjs')).href;
}

/** What a specifier resolves to: `load` of the entry that stands in for it, or else the runtime's own answer. */
function resolveSwapping<T>(
  table: SwapTable,
  specifier: string,
  code: string,
  load: (entry: string) => T,
  next: () => T,
): T {
  const swap = lookUpSwap(table, specifier);
  if (!swap) return next();
  if (swap.entry) return load(swap.entry);
  let cause: unknown;
  try {
    if (swap.unlessInstalled) return next();
  } catch (error) {
    cause = error;
  }
  throw Object.assign(new Error(swap.error, cause ? {cause} : {}), {code});
}

/** `require` and `require.resolve`, which the other hooks reach only in some versions. */
function hookRequire(table: SwapTable, files: Record<string, string>): void {
  const resolveFilename = loader._resolveFilename;
  loader._resolveFilename = function (specifier, ...rest): string {
    const next = (): string => resolveFilename.call(this, specifier, ...rest);
    return resolveSwapping(table, specifier, 'MODULE_NOT_FOUND', (entry) => files[entry], next);
  };
}

function hookImport(table: SwapTable, files: Record<string, string>): void {
  const load = (entry: string): Resolved => ({url: importedUrl(files[entry]), shortCircuit: true});
  loader.registerHooks?.({
    // Unless there is this hook too, Deno checks a program's imports before the other has seen them.
    ...(process.versions.deno && {load: loadAsUsual}),
    resolve: (specifier, context, next) =>
      [...context.conditions].includes('require')
        ? next(specifier, context)
        : resolveSwapping(table, specifier, 'ERR_MODULE_NOT_FOUND', load, () => next(specifier, context)),
  });
}

/** The older hook runs on a thread of its own. It is given as text, so that the thread need not load the library. */
function hookImportApart(table: SwapTable, files: Record<string, string>): void {
  const urls = Object.entries(files).map(([entry, file]) => [entry, importedUrl(file)]);
  const source = `
    const urls = new Map(${JSON.stringify(urls)});
    const table = ${JSON.stringify(table)};
    const lookUp = ${lookUpSwap};
    export async function resolve(specifier, context, next) {
      const swap = lookUp(table, specifier);
      if (!swap) return next(specifier, context);
      if (swap.entry) return {url: urls.get(swap.entry), shortCircuit: true};
      const refuse = () => Promise.reject(Object.assign(new Error(swap.error), {code: 'ERR_MODULE_NOT_FOUND'}));
      return swap.unlessInstalled ? Promise.resolve(next(specifier, context)).catch(refuse) : refuse();
    }`;
  loader.register?.(`data:text/javascript,${encodeURIComponent(source)}`);
}

function hookBun(table: SwapTable, files: Record<string, string>): void {
  const load = (entry: string): {path: string} => ({path: files[entry].replace(/cjs$/, 'mjs')});
  const setup = (builder: BunBuilder): void =>
    builder.onResolve({filter: SWAPPABLE}, ({path}) =>
      resolveSwapping(table, path, 'ERR_MODULE_NOT_FOUND', load, () => undefined),
    );
  Bun.plugin({name: 'tenon', setup});
}

/** Makes every later `import` and `require` of a table's paths in this thread load Tenon. */
export function installSwap(table: SwapTable): void {
  const files = entryFiles(table);
  hookRequire(table, files);
  if (process.versions.bun) hookBun(table, files);
  else if (loader.registerHooks) hookImport(table, files);
  else if (!process.versions.deno) hookImportApart(table, files);
  else
    fail(
      "tenonjs/register: this Deno cannot redirect imports. Upgrade it, or alias each package to 'npm:tenonjs-compat' or 'npm:tenonjs-onnxruntime' in package.json.",
    );
}
