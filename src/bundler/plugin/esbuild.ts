import type {BuildOptions, Plugin, PluginBuild} from 'esbuild';
import {messageOf} from '../../core/errors.js';
import {SWAPPABLE} from '../../node/swap-table.js';
import type {Selection} from '../selection.js';
import {trim, trimmableAt} from '../trimming.js';
import {entryOf, PLUGIN_NAME, type PluginOptions, selectFor} from './session.js';
import {swap, type SwapOptions} from './swap.js';

const withoutTenon = (swaps: SwapOptions): Plugin => ({
  name: 'without-tenon',
  setup: (build) =>
    build.onResolve({filter: new RegExp(`^tenonjs|${SWAPPABLE.source}`)}, ({path}) =>
      entryOf(path, swaps) ? {path, external: true} : undefined,
    ),
});

/** The code of the program that survives tree-shaking, from a build that leaves Tenon out and writes nothing. */
export async function survivingCode(
  esbuild: Pick<PluginBuild['esbuild'], 'build'>,
  options: BuildOptions,
  swaps: SwapOptions,
): Promise<string[]> {
  const {outputFiles} = await esbuild.build({
    ...options,
    ...(!options.outfile && {outdir: options.outdir ?? 'out'}),
    plugins: [
      withoutTenon(swaps),
      ...(options.plugins ?? []).filter(({name}) => name !== PLUGIN_NAME).map(withoutLifeCycle),
    ],
    format: 'esm',
    target: 'esnext',
    globalName: undefined,
    minify: false,
    minifyIdentifiers: false,
    sourcemap: false,
    logLevel: 'silent',
    write: false,
  });
  return outputFiles.filter(({path}) => !path.endsWith('.css')).map(({text}) => text);
}

/** Other plugins resolve and load for that build too, but must not take its end for the end of the real one. */
function withoutLifeCycle({name, setup}: Plugin): Plugin {
  return {name, setup: (build) => setup({...build, onEnd: () => undefined, onDispose: () => undefined})};
}

export function swapImports(build: PluginBuild, options: SwapOptions): void {
  build.onResolve({filter: SWAPPABLE}, ({path, importer}) => {
    try {
      const swapped = swap(path, importer, options);
      return swapped ? {path: swapped} : undefined;
    } catch (error) {
      return {errors: [{text: messageOf(error)}]};
    }
  });
}

/** Makes a build load the library's files as `selection` trims them. */
export function loadTrimmed(build: PluginBuild, selection: () => Selection | undefined): void {
  build.onLoad({filter: /\.js$/}, ({path}) => {
    const [file, chosen] = [trimmableAt(path), selection()];
    return file && chosen ? {contents: trim(file, chosen).toString()} : undefined;
  });
}

export function setUpEsbuild(build: PluginBuild, options: PluginOptions): void {
  let selection: Selection | undefined;
  build.onStart(async () => {
    selection = undefined;
    // Where the program does not build, the real build says why.
    const code = await survivingCode(build.esbuild, build.initialOptions, options).catch(() => undefined);
    try {
      selection = code && (await selectFor(code, options, !build.initialOptions.splitting));
      return undefined;
    } catch (error) {
      return {errors: [{text: messageOf(error)}]};
    }
  });
  swapImports(build, options);
  loadTrimmed(build, () => selection);
}
