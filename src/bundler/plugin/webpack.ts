// webpack and Rspack read the program first, with Tenon's entries left empty. Then the entries are built again,
// trimmed, and the rest of the library follows from their imports. Building any other file twice trips webpack,
// which defers the imports of files that have no side effects.
import type {UnpluginOptions} from 'unplugin';
import {fileAt} from '../installation.js';
import type {Selection} from '../selection.js';
import {trim, trimmableAt} from '../trimming.js';
import {PLUGIN_NAME, type PluginOptions, selectFor} from './session.js';
import {swap} from './swap.js';

/** What is used of their modules and compilers. */
interface Module {
  resource?: string;
  type: string;
  originalSource(): {source(): string | Buffer} | null;
}

interface Compilation {
  modules: Iterable<Module>;
  errors: Error[];
  rebuildModule(module: Module, done: (error?: Error | null) => void): void;
}

interface Compiler {
  hooks: {
    finishMake: {tapPromise(name: string, action: (compilation: Compilation) => Promise<void>): void};
    normalModuleFactory: {tap(name: string, action: (factory: ModuleFactory) => void): void};
  };
}

interface ModuleFactory {
  hooks: {
    beforeResolve: {
      tap(name: string, action: (data: {request: string; contextInfo: {issuer?: string}}) => void): void;
    };
  };
}

interface LoaderContext {
  _compilation: Compilation;
  cacheable(flag: boolean): void;
}

function rebuild(compilation: Compilation, module: Module): Promise<void> {
  return new Promise((resolve, reject) =>
    compilation.rebuildModule(module, (error) => (error ? reject(error) : resolve())),
  );
}

export function forWebpack(options: PluginOptions): UnpluginOptions {
  // Other plugins run compilations of their own, inside the program's.
  const selections = new WeakMap<Compilation, Selection | 'whole'>();

  async function finish(compilation: Compilation): Promise<void> {
    const modules = [...compilation.modules];
    const entries = modules.filter(({resource}) => resource && trimmableAt(resource));
    if (entries.length === 0) return;
    const sources = modules
      .filter(({resource, type}) => type.startsWith('javascript') && !(resource && fileAt(resource)))
      .map((module) => `${module.originalSource()?.source() ?? ''}`);
    try {
      selections.set(compilation, await selectFor(sources, options));
    } catch (error) {
      compilation.errors.push(error as Error);
      // Empty entries would bury that error under one for each missing export.
      selections.set(compilation, 'whole');
    }
    for (const module of entries) await rebuild(compilation, module);
  }

  function setUp(compiler: unknown): void {
    const {hooks} = compiler as Compiler;
    hooks.finishMake.tapPromise(PLUGIN_NAME, finish);
    hooks.normalModuleFactory.tap(PLUGIN_NAME, (factory) =>
      factory.hooks.beforeResolve.tap(PLUGIN_NAME, (data) => {
        data.request = swap(data.request, data.contextInfo.issuer || undefined, options) ?? data.request;
      }),
    );
  }

  return {
    name: PLUGIN_NAME,
    transformInclude: (id) => trimmableAt(id) !== undefined,
    transform(code, id): {code: string; map: string} | string {
      const {loaderContext} = this.getNativeBuildContext?.() as unknown as {loaderContext: LoaderContext};
      loaderContext.cacheable(false);
      const selection = selections.get(loaderContext._compilation);
      if (!selection) return 'export {};';
      if (selection === 'whole') return code;
      const text = trim(trimmableAt(id) as string, selection);
      return {code: text.toString(), map: text.generateMap({hires: 'boundary', source: id}).toString()};
    },
    webpack: setUp,
    rspack: setUp,
  };
}
