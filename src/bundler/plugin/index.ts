import {createUnplugin, type UnpluginInstance, type UnpluginOptions} from 'unplugin';
import {fileAt} from '../installation.js';
import type {Selection} from '../selection.js';
import {isTrimmable, trim} from '../trimming.js';
import {PLUGIN_NAME, setUpEsbuild} from './esbuild.js';
import {rollupHooks} from './rollup.js';
import type {PluginOptions} from './session.js';
import {setUpWebpack, type WebpackCompiler} from './webpack.js';

function forRollup(options: PluginOptions): UnpluginOptions {
  const {noteImport, ...hooks} = rollupHooks(options);
  const resolveId = {
    order: 'pre',
    handler: (specifier: string, _importer: string, details: object) => noteImport(specifier, details),
  };
  return {
    name: PLUGIN_NAME,
    rollup: {...hooks, resolveId},
    // The development server serves the library whole, as it cannot know the rest of the program.
    vite: {...hooks, resolveId, enforce: 'pre', apply: 'build'},
  } as UnpluginOptions;
}

function forWebpack(options: PluginOptions): UnpluginOptions {
  let selection: Selection | undefined;
  return {
    name: PLUGIN_NAME,
    transformInclude: (id) => isTrimmable(fileAt(id) ?? 'core/state.js'),
    transform(code, id): {code: string; map: string} | undefined {
      const text = selection && trim(fileAt(id) as string, selection);
      return (
        text && {code: text.toString(), map: text.generateMap({hires: 'boundary', source: id}).toString()}
      );
    },
    webpack: (compiler: unknown) =>
      setUpWebpack(compiler as WebpackCompiler, options, (chosen) => (selection = chosen)),
  };
}

/** Leaves out of a build every op, kernel, gradient and backend that the program and its models do not need. */
export const tenon: UnpluginInstance<PluginOptions | undefined, false> = createUnplugin(
  (options = {}, {framework}) => {
    if (framework === 'esbuild')
      return {name: PLUGIN_NAME, esbuild: {setup: (build) => setUpEsbuild(build, options)}};
    return framework === 'webpack' ? forWebpack(options) : forRollup(options);
  },
);
