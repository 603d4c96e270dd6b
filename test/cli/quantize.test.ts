import {spawnSync} from 'node:child_process';
import {mkdtempSync, readdirSync, readFileSync, rmSync, statSync, symlinkSync, writeFileSync} from 'node:fs';
import {tmpdir} from 'node:os';
import {join} from 'node:path';
import * as tf from 'tenonjs';
import {afterAll, beforeAll, expect, test} from 'vitest';
import {loadTfjs} from '../../peers/index.mjs';
import {quantizeManifest} from '../../src/cli/quantizing/manifest.js';
import {quantizeOnnx} from '../../src/cli/quantizing/onnx.js';
import {type Model, node, onnxFile, value, wave} from '../formats/onnx/build.js';
import {drawFeed, SMALL} from '../formats/onnx/catalogue.mjs';
import {expectLikePeer} from '../formats/onnx/comparing.js';
import {runInPeer} from '../formats/onnx/peer.js';
import {ensureBuilt, ROOT} from '../support/built.js';
import {expectClose} from '../support/closeness.js';

const folder = mkdtempSync(join(tmpdir(), 'tenon-quantize-'));
/** The most that rounding may cost an output, and the share of its size that a model may keep. */
const LIMITS = {float16: [0.002, 0.6], int8: [0.03, 0.4], int4: [0.3, 0.3]};
const PRECISIONS = Object.keys(LIMITS) as (keyof typeof LIMITS)[];

const tenon = (...args: string[]) =>
  spawnSync(process.execPath, [join(ROOT, 'dist/node/cli.cjs'), 'quantize', ...args], {
    cwd: folder,
    encoding: 'utf8',
  });

function relativeError(actual: ArrayLike<any>, expected: ArrayLike<any>) {
  const norm = (values: number[]) => Math.hypot(...values);
  return norm(Array.from(expected, (each, at) => each - actual[at])) / norm(Array.from(expected));
}

const branch = (name: string) => ({
  outputs: [name],
  weights: {[`${name}w`]: wave(64, 40)},
  nodes: [node('MatMul', `h ${name}w`, name)],
});

/** Weights as an initializer that is also an input, as a Constant node, in subgraphs and with two kinds of reader. */
const MODEL: Model = {
  inputs: {x: {shape: [3, 96]}, first: {shape: [64, 96]}},
  outputs: ['y'],
  metadata: {author: 'kept'},
  weights: {first: wave(64, 96), first_scales: wave(64), yes: value('bool', true)},
  nodes: [
    node('Gemm', 'x first first_scales', 'a', {transB: 1}),
    node('Constant', '', 'second', {value: wave(64, 64)}),
    node('MatMul', 'a second', 'b'),
    node('ReduceMean', 'second', 'mean'),
    node('Add', 'b mean', 'h'),
    node('If', 'yes', 'y', {then_branch: branch('one'), else_branch: branch('other')}),
  ],
};

let layers: tf.io.ModelArtifacts;

beforeAll(async () => {
  ensureBuilt();
  const model = tf.sequential({
    layers: [96, 40].map((units, seed) =>
      tf.layers.dense({
        units,
        inputShape: [seed ? 96 : 64],
        kernelInitializer: tf.initializers.glorotUniform({seed}),
      }),
    ),
  });
  await model.save(`file://${join(folder, 'dense')}`);
  await model.save(tf.io.withSaveHandler(async (saved) => void (layers = saved)));
});
afterAll(() => rmSync(folder, {recursive: true}));

test.each(PRECISIONS.flatMap((to) => [11, 21].map((opset) => [to, opset] as const)))(
  'an ONNX file as %s, of opset %s, is smaller and runs alike in ONNX Runtime',
  async (to, opset) => {
    const [file, feeds] = [onnxFile({...MODEL, opset}), {x: wave(3, 96)}];
    const {artifacts, changed} = quantizeOnnx({modelTopology: file.buffer as ArrayBuffer}, to);
    const smaller = new Uint8Array(artifacts.modelTopology as ArrayBuffer);
    expect(changed).toEqual([to, to === 'int4' ? 'int8' : to, to, to]);
    expect(smaller.length / file.length).toBeLessThan(LIMITS[to][1]);
    expect(Buffer.from(smaller).includes('kept')).toBe(true);
    const [[before], after] = [await runInPeer(file, feeds), await runInPeer(smaller, feeds)];
    expect(relativeError(after[0].values, before.values)).toBeLessThan(LIMITS[to][0]);
    await expectLikePeer(smaller, feeds, after);
  },
);

test.each(PRECISIONS)(
  'a model.json as %s predicts nearly the same, in TensorFlow.js too unless of 4 bits',
  async (to) => {
    const {artifacts} = quantizeManifest(layers, to);
    expect((artifacts.weightData as ArrayBuffer).byteLength / (4 * (64 * 96 + 96 * 40))).toBeLessThan(
      LIMITS[to][1],
    );
    const predict = async (library, stored) =>
      (await library.loadLayersModel(library.io.fromMemory(stored)))
        .predict(library.tensor(wave(2, 64).values, [2, 64]))
        .dataSync();
    const after = await predict(tf, artifacts);
    expect(relativeError(after, await predict(tf, layers))).toBeLessThan(LIMITS[to][0]);
    if (to !== 'int4') expectClose(await predict(await loadTfjs(), artifacts), after);
  },
);

test('masks and strings stay, and a weight whose channels differ too much for one range becomes float16', () => {
  const grid = (of: (at: number) => number) =>
    tf.tensor(
      Float32Array.from({length: 2048}, (_, at) => of(at)),
      [32, 64],
    );
  const tensors = {
    words: tf.tensor(['a', 'żółw']),
    mask: grid((at) => (at % 3 ? 0.1 : -1e9)),
    uneven: grid((at) => (at % 64 ? 0.5 : 100)),
  };
  return tf.io.encodeWeights(tensors).then(({specs, data}) => {
    const {artifacts, changed} = quantizeManifest({weightSpecs: specs, weightData: data}, 'int8');
    const decoded = tf.io.decodeWeights(artifacts.weightData, artifacts.weightSpecs);
    expect(changed).toEqual(['float16']);
    for (const name in tensors) expect(decoded[name].arraySync()).toEqual(tensors[name].arraySync());
  });
});

test('the command writes one file for a model with a data file, and reports sizes, times and errors', async () => {
  const {path, feeds} = SMALL.find(({name}) => name === 'bert-dynamo');
  const {out, original, quantized, errors} = JSON.parse(tenon(path, '--to', 'int8', '--json').stdout);
  expect(out).toBe('bert-dynamo-int8.onnx');
  expect(original.bytes).toBe(statSync(path).size + statSync(`${path}.data`).size);
  expect(quantized.bytes).toBe(statSync(join(folder, out)).size);
  expect(Math.min(original.medianMs, quantized.medianMs, errors[0].relative)).toBeGreaterThan(0);
  expect(errors[0].relative).toBeLessThan(0.05);
  await expectLikePeer(readFileSync(join(folder, out)), drawFeed(feeds[0]));
});

test('the command writes a folder for a model.json', async () => {
  expect(tenon('dense/model.json', '--to', 'int4').stdout).toMatch(/Wrote dense-int4. Weights: 2 as int4/);
  expect((await tf.loadLayersModel(join(folder, 'dense-int4/model.json'))).countParams()).toBe(
    65 * 96 + 97 * 40,
  );
});

test.each([
  [['dense', '--to', 'int8', '--out', 'dense/'], /is where the original is/],
  [[`file://${folder}/dense/model.json`, '--to', 'int8', '--out', 'dense'], /is where the original is/],
  [['dense', '--to', 'int3'], /float16, int8, int4/],
  [['small.onnx', '--to', 'int8'], /no float32 matrix or filter of 1024 values/],
  [['model.keras', '--to', 'int8'], /Only ONNX files and model.json/],
])('%j is refused, and nothing is written', (args, message) => {
  writeFileSync(
    join(folder, 'small.onnx'),
    onnxFile({inputs: {x: {shape: [2]}}, outputs: ['y'], nodes: [node('Relu', 'x', 'y')]}),
  );
  const before = readdirSync(folder, {recursive: true});
  const {status, stderr} = tenon(...args);
  expect([status, readdirSync(folder, {recursive: true})]).toEqual([1, before]);
  expect(stderr).toMatch(message);
});

test('a link to the original is no place for the result', () => {
  symlinkSync(join(folder, 'dense'), join(folder, 'link'), 'junction');
  expect(tenon('link', '--to', 'int8', '--out', 'dense').stderr).toMatch(/is where the original is/);
});
