import * as esbuild from 'esbuild';
import {gzipSync} from 'node:zlib';
import {minify} from 'terser';
import {fail} from '../core/errors.js';
import {isKerasSource} from '../layers/saving/keras-file.js';
import {fileAt, installed, pathOf} from './installation.js';
import {outlineModels} from './models.js';
import {loadTrimmed, survivingCode, swapImports} from './plugin/esbuild.js';
import {entryOf, type PluginOptions} from './plugin/session.js';
import {select, type Selection} from './selection.js';
import {Usage} from './usage.js';

export interface BundleOptions extends PluginOptions {
  /** The user's program. Without one, the bundle exports what loads and runs the models. */
  entry?: string;
  /** More statements for the program that is made up when there is no entry. */
  exports?: string;
  /** Leaves out the second minifier, which takes seconds and saves a few percent. */
  isQuick?: boolean;
}

export interface Size {
  bytes: number;
  gzipped: number;
}

export interface Bundle extends Size {
  code: string;
  selection: Selection;
  /** Each part's bytes, and its share of the gzipped size in proportion to them. */
  parts: Record<string, Size>;
}

const MODEL_EXPORTS = ['tensor', 'tidy', 'dispose', 'ready', 'browser'];

/** Takes Tenon from this installation, whether or not the program has one of its own. */
const resolveTenon = (options: PluginOptions): esbuild.Plugin => ({
  name: 'resolve-tenon',
  setup(build) {
    swapImports(build, options);
    build.onResolve({filter: /^tenonjs/}, ({path}) => {
      const entry = entryOf(path);
      return entry ? {path: pathOf(entry)} : undefined;
    });
  },
});

function partOf(path: string): string {
  const file = fileAt(path);
  if (file) return installed().modules[file].part;
  return path.includes('node_modules') ? 'other packages' : 'program';
}

/**
 * The entries that register the backends, unless the program's own imports do. An injected file costs bytes: every
 * module imports it, so one that loads late has esbuild wrap all of the backend's modules in functions.
 */
function backendsToInject(usage: Usage, {backends}: Selection): string[] {
  const {entries} = installed();
  const wholes = [entries.tenonjs, entries['tenonjs/compat']];
  if ([...usage.entries].every((entry) => wholes.includes(entry))) return [];
  return backends.map((name) => pathOf(entries[`tenonjs/backend/${name}`]));
}

async function explainingErrors<T>(building: Promise<T>): Promise<T> {
  try {
    return await building;
  } catch (error) {
    const {errors} = error as Partial<esbuild.BuildFailure>;
    if (!errors) throw error;
    return fail(
      errors
        .map(({location, text}) => (location ? `${location.file}:${location.line}: ${text}` : text))
        .join('\n'),
    );
  }
}

/** Makes one minified ES module that holds a program, or what runs some models, and no more of Tenon than that needs. */
export async function bundle({entry, exports = '', isQuick, ...wishes}: BundleOptions): Promise<Bundle> {
  const models = await outlineModels(wishes.models);
  const loaders = new Set(models.map(({graph}) => (graph ? 'loadGraphModel' : 'loadLayersModel')));
  const keras = models.some(({location}) => isKerasSource(location))
    ? `import 'tenonjs/layers/keras';\n`
    : '';
  const contents = `${keras}export {${[...loaders, ...MODEL_EXPORTS]}} from 'tenonjs';\n${exports}`;
  const options: esbuild.BuildOptions = {
    ...(entry ? {entryPoints: [entry]} : {stdin: {contents}}),
    absWorkingDir: process.cwd(),
    bundle: true,
    format: 'esm',
    target: 'es2022',
    outfile: 'bundle.js',
    external: ['node:*'],
    logLevel: 'silent',
  };
  const usage = new Usage((specifier) => entryOf(specifier, wishes));
  for (const code of await explainingErrors(
    survivingCode(esbuild, {...options, plugins: [resolveTenon(wishes)]}, wishes),
  ))
    usage.scan(code);
  const selection = select(usage, {...wishes, models, isOneFile: true});

  const {outputFiles, metafile} = await explainingErrors(
    esbuild.build({
      ...options,
      inject: backendsToInject(usage, selection),
      plugins: [resolveTenon(wishes), {name: 'trim', setup: (build) => loadTrimmed(build, () => selection)}],
      minify: true,
      legalComments: 'eof',
      metafile: true,
      write: false,
    }),
  );
  if (outputFiles.length > 1)
    fail(`${entry} imports styles or other files, which one module cannot hold. Use the plugin.`);
  const [{text, contents: first}] = outputFiles;
  const code = isQuick
    ? text
    : ((await minify(text, {module: true, ecma: 2020, compress: {passes: 2}})).code as string);
  const [bytes, gzipped] = [Buffer.byteLength(code), gzipSync(code, {level: 9}).length];
  const parts: Bundle['parts'] = {};
  for (const [path, {bytesInOutput}] of Object.entries(metafile.outputs['bundle.js'].inputs)) {
    if (bytesInOutput === 0) continue;
    const part = (parts[partOf(path)] ??= {bytes: 0, gzipped: 0});
    part.bytes += Math.round((bytesInOutput * bytes) / first.length);
    part.gzipped = Math.round((part.bytes * gzipped) / bytes);
  }
  return {code, selection, bytes, gzipped, parts};
}
