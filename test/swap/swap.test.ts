import {spawnSync} from 'node:child_process';
import {mkdirSync, rmSync, writeFileSync} from 'node:fs';
import {join} from 'node:path';
import {runInNewContext} from 'node:vm';
import {build} from 'esbuild';
import {afterAll, beforeAll, describe, expect, it} from 'vitest';
import {requirePeer} from '../../peers/index.mjs';
import {lookUpSwap, SWAP_TABLE} from '../../src/node/swap-table.js';
import {ensureBuilt} from '../support/built.js';
import {makeProject, PACKAGES} from './install.js';

const DEEP_PATHS = [
  '@tensorflow/tfjs/dist/index.js',
  '@tensorflow/tfjs-tflite/dist/tflite_model',
  '@tensorflow/tfjs/dist/tf.es2017.js',
  '@tensorflow/tfjs-core/dist/public/chained_ops/register_all_chained_ops',
  '@tensorflow/tfjs-core/dist/ops/ops_for_converter',
  '@tensorflow/tfjs-backend-wasm/dist/tf-backend-wasm.node.js',
];

const [bare, aliased] = [makeProject(), makeProject(PACKAGES)];

beforeAll(() => ensureBuilt());
afterAll(() => [bare, aliased].forEach((folder) => rmSync(folder, {recursive: true})));

/** Runs an ES module that also has `require`, and gives what it returns and what it warns of. */
function run(folder: string, body: string) {
  const prelude = `import {createRequire} from 'node:module'; const require = createRequire(import.meta.url);`;
  writeFileSync(
    join(folder, 'app.mjs'),
    `${prelude} console.log(JSON.stringify(await (async () => {${body}})()));`,
  );
  const flags = folder === bare ? ['--import', 'tenonjs/register'] : [];
  const env = {PATH: '', HOME: folder, TENON_LIBTENSORFLOW: join(folder, 'absent')};
  const {stdout, stderr, status} = spawnSync(process.execPath, [...flags, 'app.mjs'], {
    cwd: folder,
    env,
    encoding: 'utf8',
  });
  expect(status, stderr).toBe(0);
  return {result: JSON.parse(stdout), warnings: stderr.split('\n').filter(Boolean)};
}

describe.each([
  ['tenonjs/register', bare],
  ['tenonjs-compat', aliased],
])('%s', (_name, folder) => {
  it('gives every package and deep path one engine, by import, default import and require', () => {
    const {result, warnings} = run(
      folder,
      `const engines = new Set([require('tenonjs').engine()]);
      for (const name of ${JSON.stringify([...PACKAGES, ...DEEP_PATHS])}) {
        const imported = await import(name);
        for (const tf of [imported, imported.default, require(name)]) engines.add(tf.engine());
      }
      const doubled = require('@tensorflow/tfjs-data').array([1, 2]).map((x) => 2 * x);
      const {node, tensor3d} = require('@tensorflow/tfjs-node');
      const png = await node.encodePng(tensor3d([7], [1, 1, 1], 'int32'));
      return [engines.size, await doubled.toArray(), node.decodePng(png).add(1).arraySync()];`,
    );
    expect([result, warnings]).toEqual([[1, [2, 4], [[[8]]]], []]);
  });

  it("says once how to get the fast path, and runs 'tensorflow' on wasm without libtensorflow", () => {
    const {result, warnings} = run(
      folder,
      `const tf = require('@tensorflow/tfjs-node');
      const outcomes = [];
      for (const name of ['cpu', 'tensorflow', 'cpu', 'tensorflow']) outcomes.push(await tf.setBackend(name), tf.getBackend());
      return outcomes;`,
    );
    expect(result).toEqual([true, 'cpu', true, 'wasm', true, 'cpu', true, 'wasm']);
    expect(warnings).toEqual([
      expect.stringContaining("setBackend('wasm')"),
      expect.stringContaining('libtensorflow'),
    ]);
  });
});

it('tenonjs-compat bundles for a page with one engine', async () => {
  const contents = `import tf from '@tensorflow/tfjs'; import '@tensorflow/tfjs-backend-cpu';
    report(require('@tensorflow/tfjs-core').tensor([1, 2]).add(tf.scalar(1)).arraySync().join(), tf.memory().numTensors);`;
  const {outputFiles} = await build({
    stdin: {contents, resolveDir: aliased},
    bundle: true,
    write: false,
    logLevel: 'error',
  });
  const reported: unknown[] = [];
  const report = (...values: unknown[]) => reported.push(...values);
  runInNewContext(outputFiles[0].text, {
    report,
    console,
    TextEncoder,
    TextDecoder,
    URLSearchParams,
    performance,
  });
  expect(reported).toEqual(['2,3', 3]);
});

it("accepts the names, flags and internals of TensorFlow.js's backends", () => {
  const names = ['cpu', 'webgl', 'wasm', 'webgpu'].flatMap((name) =>
    Object.keys(requirePeer(`@tensorflow/tfjs-backend-${name}`)),
  );
  const flags = Object.keys(requirePeer('@tensorflow/tfjs').env().flagRegistry);
  expect(flags).toContain('WEBGL_PACK');
  const {result} = run(
    bare,
    `const tf = require('@tensorflow/tfjs');
    tf.setWasmPaths('/nowhere/');
    for (const flag of ${JSON.stringify(flags)}) tf.env().set(flag, await tf.env().getAsync(flag));
    tf.registerKernel({kernelName: 'Twice', backendName: tf.getBackend(), kernelFunc: ({inputs}) => tf.mul(inputs.x, 2)});
    const y = tf.engine().runKernel('Twice', {x: tf.scalar(4)});
    const {state, registry, registryFactory} = tf.engine();
    return {
      missing: ${JSON.stringify(names)}.filter((name) => !tf[name]),
      y: y.arraySync(),
      counts: [state.numTensors, state.numBytes, state.numDataBuffers],
      isWasm: [registry.wasm instanceof tf.BackendWasm, 'webgl' in registryFactory, tf.env().get('WASM_HAS_SIMD_SUPPORT')],
    };`,
  );
  expect(result).toEqual({missing: [], y: 8, counts: [2, 8, 2], isWasm: [true, true, true]});
});

it('names a path that has no counterpart and the nearest thing, and loads libraries that are installed', () => {
  mkdirSync(join(bare, 'node_modules/@tensorflow/tfjs-vis'), {recursive: true});
  writeFileSync(
    join(bare, 'node_modules/@tensorflow/tfjs-vis/index.js'),
    `exports.tf = require('@tensorflow/tfjs-core');`,
  );
  const {result} = run(
    bare,
    `const outcomes = [];
    for (const name of ['tfjs-core/dist/ops/conv_util', 'tfjs-tflite/dist/tflite_web_api_client', 'tfjs-vis']) {
      for (const load of [async (path) => require(path), (path) => import(path)]) {
        outcomes.push(await load('@tensorflow/' + name).then(({tf}) => 'tenon' in tf.version, ({message}) => message));
      }
    }
    return outcomes;`,
  );
  const util =
    "Tenon has no counterpart of '@tensorflow/tfjs-core/dist/ops/conv_util'. Use `backend_util` from 'tenonjs'.";
  const lite = expect.stringMatching(/'@tensorflow\/tfjs-tflite\/.*loadGraphModel/);
  expect(result).toEqual([util, util, lite, lite, true, true]);
});

it.each([
  ['@tensorflow-models/knn-classifier', undefined],
  ['@tensorflow/tfjs-node-gpu', {entry: 'tenonjs/compat/node'}],
  ['@tensorflow/tfjs-backend-wasm/dist/tfjs-backend-wasm-simd.wasm', {unlessInstalled: true}],
  ['@tensorflow/tfjs-backend-wasm/dist/tf-backend-wasm.worker.js', {unlessInstalled: true}],
  [
    '@tensorflow/tfjs-core/dist/ops/image/transform',
    {error: expect.stringContaining("`image` from 'tenonjs'")},
  ],
  [
    '@tensorflow/tfjs-backend-webgl/dist/kernels/Add',
    {error: expect.stringContaining('tenonjs/backend/webgl/kernels')},
  ],
  [
    '@tensorflow/tfjs-react-native',
    {error: expect.stringContaining('tenonjs/backend/wasm'), unlessInstalled: undefined},
  ],
])('the table decides on %s', (specifier, expected) => {
  expect(lookUpSwap(SWAP_TABLE, specifier)).toEqual(expected && expect.objectContaining(expected));
});
