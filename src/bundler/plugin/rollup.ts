import type {SourceMap} from 'magic-string';
import {fileAt} from '../installation.js';
import type {Selection} from '../selection.js';
import {trim, trimmableAt} from '../trimming.js';
import {entryOf, PLUGIN_NAME, type PluginOptions, selectFor} from './session.js';
import {swap} from './swap.js';

interface ResolveDetails {
  custom?: Record<string, {isRequire?: boolean} | undefined>;
}

type Resolved = {id: string} | string | null | undefined;

/** What is used of Rollup's plugin context. */
interface Context {
  resolve(
    specifier: string,
    importer: string | undefined,
    details: ResolveDetails,
  ): Promise<{id: string} | null>;
  getModuleIds(): Iterable<string>;
  getModuleInfo(id: string): {isExternal?: boolean} | null;
  load(module: {id: string; resolveDependencies: boolean}): Promise<{
    code: string | null;
    importedIds: readonly string[];
    dynamicallyImportedIds: readonly string[];
  }>;
}

interface Output {
  file?: string;
  format?: string;
}

export interface RollupHooks {
  outputOptions(this: {meta: object}, output: Output): object | undefined;
  buildStart(): void;
  /** Must see each import, before another plugin resolves it. */
  resolveId(
    this: Context,
    specifier: string,
    importer: string | undefined,
    details: ResolveDetails,
  ): Promise<Resolved>;
  transform(this: Context, code: string, id: string): Promise<{code: string; map: SourceMap} | undefined>;
  shouldTransformCachedModule(module: {id: string}): boolean | undefined;
}

/** Loads every module of the program but the library's own, and gives their code as other plugins have left it. */
async function crawl(context: Context): Promise<string[]> {
  const visited = new Set<string>();
  const sources: string[] = [];
  const isNew = (id: string): boolean =>
    !visited.has(id) && !fileAt(id) && !context.getModuleInfo(id)?.isExternal;
  let ids = [...context.getModuleIds()].filter(isNew);
  while (ids.length > 0) {
    for (const id of ids) visited.add(id);
    const modules = await Promise.all(ids.map((id) => context.load({id, resolveDependencies: true})));
    for (const {code} of modules) sources.push(code ?? '');
    const imported = modules.flatMap((module) => [...module.importedIds, ...module.dynamicallyImportedIds]);
    ids = [...new Set([...imported, ...context.getModuleIds()])].filter(isNew);
  }
  return sources;
}

/** The hooks for Rollup and for Vite's builds. The files to trim wait until the rest of the program has loaded. */
export function rollupHooks(options: PluginOptions, isOneFile: boolean): RollupHooks {
  let selection: Promise<Selection> | undefined;
  let required: Promise<string[]>;
  let onRequire: (sources: string[]) => void;
  return {
    // Rollup refuses to put what loads on demand into one file unless it is told to. Rolldown needs no telling.
    outputOptions(output): object | undefined {
      const hasNoChunks = output.file || output.format === 'iife' || output.format === 'umd';
      return hasNoChunks && !('rolldownVersion' in this.meta)
        ? {...output, inlineDynamicImports: true}
        : undefined;
    },
    buildStart(): void {
      selection = undefined;
      required = new Promise((resolve) => (onRequire = resolve));
    },
    // The CommonJS plugin holds a module back until what it imports or requires has loaded, so neither could go on.
    async resolveId(specifier, importer, details): Promise<Resolved> {
      const {custom} = details;
      if (custom?.[PLUGIN_NAME]) return undefined;
      const swapped = swap(specifier, importer, options);
      if (!entryOf(specifier, options)) return swapped;
      if (custom?.['node-resolve']?.isRequire) onRequire([`export * from 'tenonjs';`]);
      if (swapped) return swapped;
      // That plugin lets a `require` pass here, and Tenon's exports give a bundler the same file for one.
      const asRequire = {...custom, [PLUGIN_NAME]: {}, 'node-resolve': {isRequire: true}};
      const resolved = await this.resolve(specifier, importer, {...details, custom: asRequire});
      return resolved && fileAt(resolved.id) ? resolved : undefined;
    },
    async transform(_code, id): Promise<{code: string; map: SourceMap} | undefined> {
      const file = trimmableAt(id);
      if (!file) return undefined;
      selection ??= Promise.race([crawl(this), required]).then((sources) =>
        selectFor(sources, options, isOneFile),
      );
      const text = trim(file, await selection);
      return {code: text.toString(), map: text.generateMap({hires: 'boundary'})};
    },
    shouldTransformCachedModule: ({id}) => (trimmableAt(id) ? true : undefined),
  };
}
