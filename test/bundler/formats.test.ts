// ONNX and .tflite files, through the commands and the bundler.
import {readFileSync} from 'node:fs';
import {join} from 'node:path';
import {pathToFileURL} from 'node:url';
import {gzipSync} from 'node:zlib';
import * as tf from 'tenonjs';
import {expect, test} from 'vitest';
import {bundle} from '../../src/bundler/bundle.js';
import {node, onnxFile} from '../formats/onnx/build.js';
import {PUBLISHED} from '../formats/onnx/catalogue.mjs';
import {ROOT} from '../support/built.js';
import {expectClose} from '../support/closeness.js';
import {makeWorkspace} from './workspace.js';

const {path, write, tenon} = makeWorkspace();

const ORIENT = PUBLISHED.find(({name}) => name === 'ocr-orient').path;
const MODELS = [
  {format: 'onnx', file: ORIENT, shape: [1, 3, 48, 192], foreign: /FULLY_CONNECTED/},
  {
    format: 'tflite',
    file: join(ROOT, 'test/formats/tflite/models/classifier-float.tflite'),
    shape: [1, 32, 32, 3],
    foreign: /ai\.onnx/,
  },
];

const valuesOf = (shape: number[]) => tf.randomUniform(shape, -1, 1, 'float32', 1).dataSync();

async function twoRunsIn(library, file: string, shape: number[]) {
  const model = await library.loadGraphModel(readFileSync(file));
  return [1, 2].flatMap(() => [...model.predict(library.tensor(valuesOf(shape), shape)).dataSync()]);
}

async function bundleOf(name: string, file: string) {
  const {code} = await bundle({models: [file], isQuick: true});
  return {code, library: await import(pathToFileURL(write(`${name}.mjs`, code)).href)};
}

test.each(MODELS)('$format: its bundle gives the same outputs, and holds no other format', async (model) => {
  const {format, file, shape, foreign} = model;
  const {code, library} = await bundleOf(format, file);
  expectClose(await twoRunsIn(library, file, shape), await twoRunsIn(tf, file, shape), 1e-5);
  expect(code.match(foreign)).toBeNull();
  expect(code.match(/explicit_paddings|\bimport[({"]/)).toBeNull();
});

test.each(MODELS)('$format: compiled ahead, it gives the same outputs from 25 kB', async (model) => {
  const {format, file, shape} = model;
  const [{name}] = JSON.parse((await tenon('inspect', file, '--json')).stdout).inputs;
  const ended = await tenon('compile', file, '--out', format, '--shape', `${name}=${shape}`);
  expect(ended).toMatchObject({status: 0, stderr: ''});
  const compiled = await (await import(pathToFileURL(path(`${format}/index.js`)).href)).load();
  const [{data}] = Object.values<any>(compiled.run({[name]: valuesOf(shape)}));
  expectClose([...data, ...data], await twoRunsIn(tf, file, shape), 1e-5);
  const sizes = ['index.js', 'model.wasm'].map(
    (each) => gzipSync(readFileSync(path(`${format}/${each}`))).length,
  );
  expect(sizes[0] + sizes[1]).toBeLessThan(25_000);
});

test.each(MODELS)('$format: inspect, run and bench take it', async ({format, file, shape}) => {
  const json = async (...args: string[]) => JSON.parse((await tenon(...args, '--json')).stdout);
  expect(await json('inspect', file)).toMatchObject({
    format,
    unsupportedOps: [],
    bytes: readFileSync(file).length,
  });
  const input = write('input.json', JSON.stringify({shape, data: [...valuesOf(shape)]}));
  const [{data}] = (await json('run', file, '--input', input)).outputs;
  expectClose([...data, ...data], await twoRunsIn(tf, file, shape), 1e-5);
  expect((await json('bench', file, '--input', input, '--runs', '2')).flops).toBeGreaterThan(0);
});

test.each([
  ['a dilated pool', [node('MaxPool', 'x', 'y', {kernel_shape: [2], dilations: [2]})], [300, 4]],
  ['a narrow type', [node('Cast', 'x', 'y', {to: 2})], [44, 2, 3, 4]],
])(
  'a bundle keeps %s for an ONNX model that has one, and otherwise says how to',
  async (name, nodes, expected) => {
    const file = write(`${name}.onnx`, onnxFile({inputs: {x: {}}, outputs: {y: {}}, nodes}));
    const run = async ({library}) => [
      ...(await library.loadGraphModel(readFileSync(file)))
        .predict(library.tensor([[[300, 2, 3, 4]]]))
        .dataSync(),
    ];
    expect(await run(await bundleOf(name, file))).toEqual(expected);
    await expect(run(await bundleOf('other', ORIENT))).rejects.toThrow(/made without .* `tenon bundle`/);
  },
);

test('a model with unsupported ops fails the bundle, and inspect lists them', async () => {
  const nodes = [node('Zeta', 'x', 'a'), node('Eta', 'a', 'y')];
  const file = write('odd.onnx', onnxFile({inputs: {x: {}}, outputs: {y: {}}, nodes}));
  for (const args of [['bundle', '--model'], ['inspect']])
    expect(await tenon(...args, file)).toMatchObject({status: 1, stderr: expect.stringMatching(/Eta.*Zeta/)});
});
