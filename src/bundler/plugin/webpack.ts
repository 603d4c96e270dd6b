import {fileAt} from '../installation.js';
import type {Selection} from '../selection.js';
import {trimmableAt} from '../trimming.js';
import {type PluginOptions, selectFor} from './session.js';

/** What is used of webpack's modules and compiler. */
interface WebpackModule {
  resource?: string;
  type: string;
  originalSource(): {source(): string | Buffer} | null;
}

interface Compilation {
  modules: Iterable<WebpackModule>;
  errors: Error[];
  rebuildModule(module: WebpackModule, done: (error?: Error | null) => void): void;
}

export interface WebpackCompiler {
  hooks: {finishMake: {tapPromise(name: string, action: (compilation: Compilation) => Promise<void>): void}};
}

/** Once webpack has read the whole program, hands over the selection and has the files to trim built again. */
export function setUpWebpack(
  compiler: WebpackCompiler,
  options: PluginOptions,
  use: (selection: Selection) => void,
): void {
  compiler.hooks.finishMake.tapPromise('tenon', async (compilation) => {
    const sources: string[] = [];
    const trimmable: WebpackModule[] = [];
    for (const module of compilation.modules) {
      const file = module.resource && fileAt(module.resource);
      if (file && trimmableAt(module.resource as string)) trimmable.push(module);
      if (!file && module.type.startsWith('javascript'))
        sources.push(`${module.originalSource()?.source() ?? ''}`);
    }
    try {
      use(await selectFor(sources, options));
    } catch (error) {
      return void compilation.errors.push(error as Error);
    }
    for (const module of trimmable) {
      await new Promise<void>((resolve, reject) =>
        compilation.rebuildModule(module, (error) => (error ? reject(error) : resolve())),
      );
    }
  });
}
