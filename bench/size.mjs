// The bytes that a page loads beside the weights, and TensorFlow.js's smallest custom build. Options: --only a,b.
import {execFileSync} from 'node:child_process';
import {mkdtempSync, readFileSync, rmSync, writeFileSync} from 'node:fs';
import {tmpdir} from 'node:os';
import {join} from 'node:path';
import {fileURLToPath, pathToFileURL} from 'node:url';
import {gzipSync} from 'node:zlib';
import {build} from 'esbuild';
import {minify} from 'terser';
import {loadTfjs, peerPath} from '../peers/index.mjs';
import {fileHandler, MODELS, outputsOf, photoInputs} from '../test/models/catalogue.mjs';
import {describeMachine, readOptions, startTable, timeInTurn} from './timing.mjs';

const root = fileURLToPath(new URL('..', import.meta.url));
const folder = mkdtempSync(join(tmpdir(), 'tenon-size-'));
const options = readOptions();
const isChosen = options.isFiltered
  ? options.only
  : (name) => ['blazeface', 'facemesh', 'posenet'].includes(name);

const node = (...args) =>
  execFileSync(process.execPath, args, {cwd: folder, stdio: ['ignore', 'pipe', 'pipe']});
const tenon = (...args) => node(join(root, 'dist/node/cli.cjs'), ...args);
const read = (...names) => names.map((name) => readFileSync(join(folder, name)));
const gzipped = (files) =>
  `${(files.reduce((sum, file) => sum + gzipSync(file, {level: 9}).length, 0) / 1000).toFixed(1)} kB`;

/** Minified as `tenon bundle` does it. */
async function minified(contents, settings) {
  const {outputFiles} = await build({
    stdin: {contents, resolveDir: root},
    bundle: true,
    minify: true,
    format: 'esm',
    logLevel: 'error',
    write: false,
    ...settings,
  });
  return (await minify(outputFiles[0].text, {module: true})).code;
}

/** The recipe of TensorFlow.js's guide: profile the model, list its kernels, and alias three modules. */
async function customBuild(entry) {
  const tfjs = await loadTfjs('wasm');
  const model = await tfjs.loadGraphModel(fileHandler(entry));
  const {kernelNames} = await tfjs.profile(() => outputsOf(model, photoInputs(tfjs, entry), entry.async));
  const config = {
    kernels: kernelNames,
    backends: ['wasm'],
    models: [entry.path],
    outputPath: 'custom',
    forwardModeOnly: true,
  };
  writeFileSync(join(folder, 'config.json'), JSON.stringify(config));
  node(peerPath('@tensorflow/tfjs/dist/tools/custom_module/cli.js'), '--config', 'config.json');
  const aliases = [
    [/^@tensorflow\/tfjs$/, 'custom_tfjs.js'],
    [/^@tensorflow\/tfjs-core$/, 'custom_tfjs_core.js'],
    [/^@tensorflow\/tfjs-core\/dist\/ops\/ops_for_converter$/, 'custom_ops_for_converter.js'],
  ];
  const setup = (plugin) =>
    aliases.forEach(([filter, file]) =>
      plugin.onResolve({filter}, () => ({path: join(folder, 'custom', file)})),
    );
  const code = await minified(
    `export {loadGraphModel, tensor, tidy, dispose, ready, browser} from '@tensorflow/tfjs';`,
    {
      nodePaths: [peerPath('')],
      plugins: [{name: 'aliases', setup}],
    },
  );
  return [code, readFileSync(peerPath('@tensorflow/tfjs-backend-wasm/dist/tfjs-backend-wasm-simd.wasm'))];
}

/** The median time of a run in each library, taken in turn. */
async function timesOf(entry, libraries) {
  const runs = [];
  for (const library of libraries) {
    const [model, inputs] = [await library.loadGraphModel(fileHandler(entry)), photoInputs(library, entry)];
    runs.push(() => outputsOf(model, inputs, entry.async));
  }
  return timeInTurn(runs, options.seconds);
}

function aheadOfTime({path, inputs}) {
  try {
    tenon(
      'compile',
      path,
      '--out',
      'ahead',
      ...Object.entries(inputs).flatMap(([name, {shape}]) => ['--shape', `${name}=${shape}`]),
    );
  } catch (error) {
    if (!/tenon bundle/.test(error.stderr)) throw error;
    return 'refused';
  }
  return gzipped(read('ahead/index.js', 'ahead/model.relaxed.wasm'));
}

try {
  // A bundle has no way to set the count, so both run on one thread for lack of shared memory.
  globalThis.crossOriginIsolated = false;
  const whole = await import('tenonjs');
  const printRow = startTable(`Gzipped code, without weights (${describeMachine(1)})`, [
    'model',
    'TensorFlow.js custom build',
    'tenon bundle',
    'tenon compile',
    "bundle's time / library's",
  ]);
  for (const entry of MODELS.filter(({name}) => isChosen(name))) {
    const file = `${entry.name}.mjs`;
    tenon('bundle', '--model', entry.path, '--out', file);
    const [small, full] = await timesOf(entry, [await import(pathToFileURL(join(folder, file))), whole]);
    printRow([
      entry.name,
      gzipped(await customBuild(entry)),
      gzipped(read(file)),
      aheadOfTime(entry),
      (small / full).toFixed(2),
    ]);
  }
  const printWhole = startTable('Gzipped code of whole entries', ['imports', 'size'], 40);
  printWhole([
    'tenonjs/core and tenonjs/backend/wasm',
    gzipped([await minified(`export * from 'tenonjs/core'; import 'tenonjs/backend/wasm';`)]),
  ]);
  const everything = `export * from 'tenonjs';`;
  const setup = (plugin) =>
    plugin.onResolve({filter: /./}, ({kind}) => (kind === 'dynamic-import' ? {external: true} : undefined));
  printWhole([
    'tenonjs, before any chunk loads',
    gzipped([await minified(everything, {plugins: [{name: 'late', setup}]})]),
  ]);
  printWhole(['tenonjs, with its chunks in one file', gzipped([await minified(everything)])]);
} finally {
  rmSync(folder, {recursive: true});
}
