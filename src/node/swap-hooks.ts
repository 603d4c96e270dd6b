// Sends `@tensorflow/*` to Tenon. Node.js resolves `import` and `require` separately, so each has a hook.
import Module, {createRequire, register} from 'node:module';
import {pathToFileURL} from 'node:url';
import {lookUpSwap, SWAP_TABLE} from './swap-table.js';

type ResolveFilename = (specifier: string, ...rest: unknown[]) => string;

/** The CommonJS file of each entry in the table, in this copy of Tenon, wherever the importing package lies. */
function entryFiles(): Record<string, string> {
  const {resolve} = createRequire(import.meta.url);
  return Object.fromEntries(
    SWAP_TABLE.flatMap(([, swap]) => ('entry' in swap ? [[swap.entry, resolve(swap.entry)]] : [])),
  );
}

function hookRequire(files: Record<string, string>): void {
  const loader = Module as unknown as {_resolveFilename: ResolveFilename};
  const resolveFilename = loader._resolveFilename;
  loader._resolveFilename = function (specifier, ...rest): string {
    const swap = lookUpSwap(SWAP_TABLE, specifier);
    if (swap?.entry) return files[swap.entry];
    let cause: unknown;
    try {
      if (!swap || swap.unlessInstalled) return resolveFilename.call(this, specifier, ...rest);
    } catch (error) {
      if (!swap) throw error;
      cause = error;
    }
    throw Object.assign(new Error(swap.error, cause ? {cause} : {}), {code: 'MODULE_NOT_FOUND'});
  };
}

/** The hook runs on a thread of its own. It is given as text, so that the thread need not load the library. */
function hookImport(files: Record<string, string>): void {
  const urls = Object.entries(files).map(([entry, file]) => [
    entry,
    pathToFileURL(file.replace(/cjs$/, 'mjs')).href,
  ]);
  const source = `
    const urls = new Map(${JSON.stringify(urls)});
    const table = ${JSON.stringify(SWAP_TABLE)};
    const lookUp = ${lookUpSwap};
    export async function resolve(specifier, context, next) {
      const swap = lookUp(table, specifier);
      if (!swap) return next(specifier, context);
      if (swap.entry) return {url: urls.get(swap.entry), shortCircuit: true};
      const refuse = () => Promise.reject(Object.assign(new Error(swap.error), {code: 'ERR_MODULE_NOT_FOUND'}));
      return swap.unlessInstalled ? Promise.resolve(next(specifier, context)).catch(refuse) : refuse();
    }`;
  register(`data:text/javascript,${encodeURIComponent(source)}`);
}

/** Makes every later `import` and `require` of TensorFlow.js in this thread load Tenon. */
export function installSwap(): void {
  const files = entryFiles();
  hookRequire(files);
  hookImport(files);
}
