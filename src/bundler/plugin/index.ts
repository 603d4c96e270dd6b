import {createUnplugin, type UnpluginInstance, type UnpluginOptions} from 'unplugin';
import type {Selection} from '../selection.js';
import {trim, trimmableAt} from '../trimming.js';
import {PLUGIN_NAME, setUpEsbuild} from './esbuild.js';
import {type RollupHooks, rollupHooks} from './rollup.js';
import type {PluginOptions} from './session.js';
import {COMPAT, isSwapped, swap, swappedPatterns} from './swap.js';
import {setUpWebpack, type WebpackCompiler} from './webpack.js';

function forRollup(options: PluginOptions): UnpluginOptions {
  const {noteImport, transform, ...hooks} = rollupHooks(options);
  let isServing = false;
  const shared: Omit<RollupHooks, 'noteImport'> & {resolveId: object} = {
    ...hooks,
    resolveId: {
      order: 'pre',
      handler(specifier: string, importer: string | undefined, details: object): string | undefined {
        noteImport(specifier, details);
        return isServing && isSwapped(specifier) ? undefined : swap(specifier, importer);
      },
    },
    // A development server serves the library whole, as it cannot know the rest of the program.
    async transform(code, id) {
      return isServing ? undefined : transform.call(this, code, id);
    },
  };
  /** There, dependencies are bundled beforehand with no plugins. Aliases reach them, and leave one engine. */
  const config = (_: unknown, {command}: {command: string}): object | undefined => {
    isServing = command === 'serve';
    const alias = swappedPatterns().map((find) => ({find, replacement: COMPAT}));
    return isServing
      ? {resolve: {alias, dedupe: ['tenonjs']}, optimizeDeps: {include: ['tenonjs', COMPAT]}}
      : undefined;
  };
  return {name: PLUGIN_NAME, rollup: shared, vite: {...shared, config, enforce: 'pre'}} as UnpluginOptions;
}

function forWebpack(options: PluginOptions): UnpluginOptions {
  let selection: Selection | undefined;
  return {
    name: PLUGIN_NAME,
    resolveId: (specifier, importer) => swap(specifier, importer),
    transformInclude: (id) => trimmableAt(id) !== undefined,
    transform(_code, id): {code: string; map: string} | undefined {
      const text = selection && trim(trimmableAt(id) as string, selection);
      return (
        text && {code: text.toString(), map: text.generateMap({hires: 'boundary', source: id}).toString()}
      );
    },
    webpack: (compiler: unknown) =>
      setUpWebpack(compiler as WebpackCompiler, options, (chosen) => (selection = chosen)),
  };
}

/**
 * Leaves out of a build every op, kernel, gradient and backend that the program and its models do not need, and
 * sends imports of TensorFlow.js to Tenon.
 */
export const tenon: UnpluginInstance<PluginOptions | undefined, false> = createUnplugin(
  (options = {}, {framework}) => {
    if (framework === 'esbuild')
      return {name: PLUGIN_NAME, esbuild: {setup: (build) => setUpEsbuild(build, options)}};
    return framework === 'webpack' ? forWebpack(options) : forRollup(options);
  },
);
