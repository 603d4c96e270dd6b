import {mkdtempSync, rmSync, writeFileSync} from 'node:fs';
import {tmpdir} from 'node:os';
import {join} from 'node:path';
import * as tf from 'tenonjs';
import {afterAll, expect, onTestFinished, test} from 'vitest';
import {take} from '../../graph/build.js';
import {describeBackends} from '../../support/backends.js';
import {floats, longs, type Model, node, onnxFile} from './build.js';
import {runEveryWay} from './running.js';

const folder = mkdtempSync(join(tmpdir(), 'tenon-onnx-'));
afterAll(() => rmSync(folder, {recursive: true}));

function write(name: string, bytes: Uint8Array | string): string {
  writeFileSync(join(folder, name), bytes);
  return join(folder, name);
}

const MODEL: Model = {
  inputs: {x: {shape: ['batch', 2]}},
  outputs: {y: {shape: ['all']}, lengths: {type: 'int64', shape: [2]}},
  weights: {w: floats([10, -1]), flat: longs([-1])},
  nodes: [
    node('Mul', 'x w', 'product'),
    node('Relu', 'product', 'kept'),
    node('Reshape', 'kept flat', 'y'),
    node('Shape', 'x', 'lengths'),
  ],
  metadata: {labels: 'cat,dog'},
};
const X = floats([
  [1, 2],
  [3, -4],
]);
const EXPECTED = [
  {dtype: 'float32', shape: [4], values: [10, 0, 30, 4]},
  {dtype: 'int32', shape: [2], values: [2, 2]},
];

const DATA = new Uint8Array(Float32Array.of(0, 10, -1).buffer);
const withData = (location = 'weights.data') =>
  onnxFile({
    ...MODEL,
    weights: {...MODEL.weights, w: {type: 'float32', shape: [2], external: {location, offset: 4, length: 8}}},
  });

function expectRuns(model: Pick<tf.GraphModel, 'execute' | 'dispose'>) {
  const x = tf.tensor(X.values as number[], X.shape);
  expect(take(model.execute(x))).toEqual(EXPECTED);
  x.dispose();
  model.dispose();
}

describeBackends('an ONNX model', () => {
  test('gives the same on first and later runs', async () => {
    for (const outputs of await runEveryWay(onnxFile(MODEL), {x: X})) expect(outputs).toEqual(EXPECTED);
  });
});

test("a model has the file's names, order, shapes, types and metadata", async () => {
  const model = await tf.loadGraphModel(onnxFile(MODEL));
  onTestFinished(() => model.dispose());
  expect(model.inputs).toEqual([
    {name: 'x', shape: [-1, 2], dtype: 'float32', declaredType: 'float32', axisNames: ['batch', '']},
  ]);
  expect(model.outputNodes).toEqual(['y', 'lengths']);
  expect(model.outputs[1]).toMatchObject({name: 'lengths', dtype: 'int32', declaredType: 'int64'});
  expect(model.metadata).toEqual({labels: 'cat,dog'});
  expect(tf.tidy(() => take(model.execute(tf.ones([1, 2]), 'product')))[0].values).toEqual([10, -1]);
});

const served = async (url: string) => new Response((url.includes('.data') ? DATA : withData()) as BodyInit);

test.each<[string, () => Promise<tf.GraphModel>]>([
  [
    'a path of any name',
    () => (write('weights.data', DATA), tf.loadGraphModel(write('model.bin', withData()))),
  ],
  ['a URL', () => tf.loadGraphModel('https://example.test/model?key=1', {fetchFunc: served as typeof fetch})],
  [
    'a Blob',
    () =>
      tf.loadGraphModel(new Blob([withData() as BlobPart]), {
        externalData: {'./weights.data': new Blob([DATA])},
      }),
  ],
  ['a Buffer', () => tf.loadGraphModel(Buffer.from(withData()), {externalData: {'weights.data': DATA}})],
  [
    'picked files',
    () =>
      tf.loadGraphModel(
        tf.io.browserFiles([new File([DATA], 'weights.data'), new File([withData() as BlobPart], 'a.onnx')]),
      ),
  ],
])('a model and its data file open from %s', async (_, open) => expectRuns(await open()));

test('one error lists every op that is not supported', async () => {
  const nodes = [node('Teleport', 'x', 'a'), node('com.acme.Warp', 'a', 'y')];
  await expect(tf.loadGraphModel(onnxFile({inputs: {x: {}}, outputs: ['y'], nodes}))).rejects.toThrow(
    'these ops are not supported: ai.onnx.Teleport, com.acme.Warp.',
  );
});
