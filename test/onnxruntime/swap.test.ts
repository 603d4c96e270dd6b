import {execFileSync} from 'node:child_process';
import {cpSync, rmSync, writeFileSync} from 'node:fs';
import {createRequire} from 'node:module';
import {join} from 'node:path';
import {build} from 'esbuild';
import {afterAll, beforeAll, expect, it} from 'vitest';
import {floats, node, onnxFile} from '../formats/onnx/build.js';
import {ensureBuilt, ROOT} from '../support/built.js';
import {makeProject} from '../swap/install.js';

const PACKAGES = ['onnxruntime-node', 'onnxruntime-web', 'onnxruntime-common'];
const PATHS = [
  ...PACKAGES,
  'onnxruntime-web/webgpu',
  'onnxruntime-web/wasm',
  'onnxruntime-web/dist/ort.wasm.min.js',
];
const MODEL = onnxFile({
  inputs: {x: {}},
  outputs: {y: {}},
  weights: {w: floats([3])},
  nodes: [node('Mul', 'x w', 'y')],
});
const TRIPLE = `const session = await ort.InferenceSession.create(Uint8Array.of(${MODEL}));
  const {y} = await session.run({x: new ort.Tensor('float32', [2])});`;

const [bare, aliased] = [makeProject(), makeProject()];

beforeAll(() => {
  ensureBuilt();
  for (const name of PACKAGES)
    cpSync(join(ROOT, 'compat/onnxruntime'), join(aliased, 'node_modules', name), {recursive: true});
});
afterAll(() => [bare, aliased].forEach((folder) => rmSync(folder, {recursive: true})));

function run(cwd: string, code: string, ...preloads: string[]) {
  writeFileSync(join(cwd, 'app.mjs'), code);
  const flags = preloads.flatMap((path) => ['--import', path]);
  return execFileSync(process.execPath, [...flags, 'app.mjs'], {cwd, encoding: 'utf8'}).trim();
}

it.each([
  ['tenonjs/register/onnxruntime', bare, ['tenonjs/register/onnxruntime']],
  ['tenonjs-onnxruntime', aliased, []],
])('%s gives every path one API, by import, default import and require', (_, folder, preloads) => {
  const code = `import {createRequire} from 'node:module';
    import ort from 'onnxruntime-node';
    const classes = new Set([(await import('tenonjs/onnxruntime')).Tensor]);
    for (const path of ${JSON.stringify(PATHS)}) {
      const imported = await import(path);
      for (const api of [imported, imported.default, createRequire(import.meta.url)(path)]) classes.add(api.Tensor);
    }
    ${TRIPLE}
    console.log(classes.size, y.data[0]);`;
  expect(run(folder, code, ...preloads)).toBe('1 6');
});

it('swaps each family of packages only when asked to', () => {
  const code = `const found = (name) => import(name).then(() => true, () => false);
    console.log(await found('@tensorflow/tfjs'), await found('onnxruntime-node'));`;
  expect(run(bare, code, 'tenonjs/register')).toBe('true false');
  expect(run(bare, code, 'tenonjs/register/onnxruntime')).toBe('false true');
  expect(run(bare, code, 'tenonjs/register', 'tenonjs/register/onnxruntime')).toBe('true true');
});

it('is swapped in by the plugin only with its option', async () => {
  const {tenon} = createRequire(import.meta.url)(join(ROOT, 'dist/node/bundler.cjs'));
  const contents = `import * as ort from 'onnxruntime-web/webgpu'; ${TRIPLE} console.log(y.data[0]);`;
  const bundle = (options: object) =>
    build({
      stdin: {contents, resolveDir: bare},
      bundle: true,
      format: 'esm',
      external: ['node:*'],
      write: false,
      logLevel: 'silent',
      plugins: [tenon.esbuild(options)],
    });
  expect(run(bare, (await bundle({onnxruntime: true})).outputFiles[0].text)).toBe('6');
  await expect(bundle({})).rejects.toThrow('Could not resolve "onnxruntime-web/webgpu"');
});
