import {createUnplugin, type UnpluginInstance, type UnpluginOptions} from 'unplugin';
import {setUpEsbuild} from './esbuild.js';
import {type RollupHooks, rollupHooks} from './rollup.js';
import {PLUGIN_NAME, type PluginOptions} from './session.js';
import {swap, swappedEntry, swappedPatterns} from './swap.js';
import {forWebpack} from './webpack.js';

function forRollup(options: PluginOptions, isOneFile = false): UnpluginOptions {
  const {resolveId, transform, ...hooks} = rollupHooks(options, isOneFile);
  let isServing = false;
  // A development server serves the library whole, as it cannot know the rest of the program.
  const whenBuilding: Pick<RollupHooks, 'resolveId' | 'transform'> = {
    async resolveId(specifier, importer, details) {
      if (!isServing) return resolveId.call(this, specifier, importer, details);
      return swappedEntry(specifier, options) ? undefined : swap(specifier, importer, options);
    },
    async transform(code, id) {
      return isServing ? undefined : transform.call(this, code, id);
    },
  };
  const shared = {...hooks, ...whenBuilding, resolveId: {order: 'pre', handler: whenBuilding.resolveId}};
  const config = ({worker}: {worker?: {format?: string}}, {command}: {command: string}): object => {
    isServing = command === 'serve';
    // Each worker is a build of its own, which gets none of the page's plugins. By default it has no chunks.
    const forWorker = createUnplugin(() => forRollup(options, worker?.format !== 'es'));
    if (!isServing) return {worker: {plugins: () => [forWorker.vite(undefined)]}};
    // A server bundles dependencies beforehand with no plugins. Aliases reach them, and leave one engine.
    const alias = swappedPatterns(options);
    const include = [...new Set(['tenonjs', ...alias.map(({replacement}) => replacement)])];
    return {resolve: {alias, dedupe: ['tenonjs']}, optimizeDeps: {include}};
  };
  const vite = {...shared, config, enforce: 'pre'};
  return {name: PLUGIN_NAME, rollup: shared, rolldown: shared, vite} as UnpluginOptions;
}

/**
 * Leaves out of a build every op, kernel, gradient and backend that the program and its models do not need, and
 * sends imports of TensorFlow.js to Tenon.
 */
export const tenon: UnpluginInstance<PluginOptions | undefined, false> = createUnplugin(
  (options = {}, {framework}) => {
    if (framework === 'esbuild')
      return {name: PLUGIN_NAME, esbuild: {setup: (build) => setUpEsbuild(build, options)}};
    if (framework === 'webpack' || framework === 'rspack') return forWebpack(options);
    if (['rollup', 'rolldown', 'vite'].includes(framework)) return forRollup(options);
    return {
      name: PLUGIN_NAME,
      enforce: 'pre',
      resolveId: (specifier, importer) => swap(specifier, importer, options),
    };
  },
);
