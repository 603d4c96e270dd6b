import {mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync} from 'node:fs';
import {tmpdir} from 'node:os';
import {join} from 'node:path';
import {fileURLToPath, pathToFileURL} from 'node:url';
import {strFromU8, strToU8, unzipSync, zipSync} from 'fflate';
import * as tf from 'tenonjs';
import {describe, expect, onTestFinished, test} from 'vitest';
import {expectClose} from '../support/closeness.js';
import {artifactsOf, openConverted} from './support.js';

const FIXTURES = fileURLToPath(new URL('fixtures/keras', import.meta.url));
const FOLDER = process.env.KERAS_MODELS ?? FIXTURES;
const FILES = readdirSync(FOLDER).filter(
  (file) => /\.(keras|h5)$/.test(file) && !file.startsWith('python_code'),
);

function expectKerasOutputs(model: tf.LayersModel, file: string, folder = FIXTURES) {
  const {inputs, outputs} = JSON.parse(
    readFileSync(join(folder, file.replace(/\.\w+$/, '.io.json')), 'utf8'),
  );
  tf.tidy(() => {
    const results = [model.predict(inputs.map(({values, shape}: any) => tf.tensor(values, shape)))].flat();
    expect(results.map(({shape}) => shape)).toEqual(outputs.map(({shape}: any) => shape));
    results.forEach((result, index) => {
      // Keras rounds what passes through a float16 layer, which runs in float32 here.
      const tolerance = file.startsWith('half') ? 2e-3 : 1e-4;
      expect(
        () => expectClose(result.dataSync(), outputs[index].values, tolerance),
        model.outputNames[index],
      ).not.toThrow();
      model.outputs[index].shape.forEach((length, axis) =>
        expect(length ?? result.shape[axis]).toBe(result.shape[axis]),
      );
    });
  });
}

/** An archive of the fixtures with its config changed. */
function edited(name: string, edit: (layers: any[]) => void) {
  const files = unzipSync(readFileSync(join(FIXTURES, name)));
  const config = JSON.parse(strFromU8(files['config.json']));
  edit(config.config.layers);
  return zipSync({...files, 'config.json': strToU8(JSON.stringify(config))});
}

test.each(FILES)('%s gives the outputs of Keras, also once it is saved as model.json', async (file) => {
  const before = tf.memory().numTensors;
  const model = await tf.loadLayersModel(join(FOLDER, file));
  expectKerasOutputs(model, file, FOLDER);
  const again = await tf.loadLayersModel(tf.io.fromMemory(await artifactsOf(model)));
  if (file.endsWith('.keras')) expectKerasOutputs(again, file, FOLDER);
  model.dispose();
  again.dispose();
  expect(tf.memory().numTensors).toBe(before);
});

// The weights of the nested model repeat their names, and this imitation of the converter reads no float16.
const CONVERTIBLE = FILES.filter((file) => /^(?!nested|half).*\.h5$/.test(file));

test.each(CONVERTIBLE)('%s opens as the model.json that the converter makes of it', async (file) => {
  const model = await openConverted(readFileSync(join(FOLDER, file)));
  expectKerasOutputs(model, file, FOLDER);
});

test('a file opens from bytes, a Blob, a file URL and a fetched URL', async () => {
  const path = join(FIXTURES, 'mlp.keras');
  const bytes = readFileSync(path);
  const fetchFunc = async () => new Response(bytes);
  for (const source of [
    bytes,
    new Uint8Array(bytes).buffer,
    new Blob([bytes]),
    pathToFileURL(path),
    'models/mlp.keras?v=2',
  ]) {
    expectKerasOutputs(await tf.loadLayersModel(source, {fetchFunc}), 'mlp.keras');
  }
});

test.each(['compiled.keras', 'compiled.h5'])('%s is compiled as it was in Keras', async (file) => {
  const model = await tf.loadLayersModel(join(FIXTURES, file));
  expect(model.metricsNames).toEqual(['loss', 'acc']);
  expect(model.optimizer.getConfig().learningRate).toBeCloseTo(0.01);
  const [x, y] = [tf.ones([2, 4]), tf.tensor1d([0, 2], 'int32')];
  const expected = tf.losses
    .softmaxCrossEntropy(tf.oneHot(y, 3), model.predict(x) as tf.Tensor)
    .dataSync()[0];
  expect(((await model.trainOnBatch(x, y)) as number[])[0]).toBeCloseTo(expected, 5);
});

test.each(['transformer', 'masked', 'operators'])('the %s model goes on training', async (name) => {
  const model = await tf.loadLayersModel(join(FIXTURES, `${name}.keras`));
  const {inputs, outputs} = JSON.parse(readFileSync(join(FIXTURES, `${name}.io.json`), 'utf8'));
  model.compile({optimizer: tf.train.sgd(0.01), loss: 'meanSquaredError'});
  const [xs, ys] = [
    inputs.map(({values, shape}: any) => tf.tensor(values, shape)),
    outputs.map(({shape}: any) => tf.zeros(shape)),
  ];
  if (name === 'operators')
    model.compile({
      optimizer: tf.train.sgd(0.01),
      loss: 'meanSquaredError',
      lossWeights: [1, 1, 1, 1, 0, 0, 1],
    });
  const {loss} = (await model.fit(xs, ys, {epochs: 3})).history as Record<string, number[]>;
  expect(loss[2]).toBeLessThan(loss[0]);
});

describe('a file that cannot be opened', () => {
  const bytesOf = (name: string) => new Uint8Array(readFileSync(join(FIXTURES, name)));
  const flipped = bytesOf('mlp.keras');
  flipped[flipped.length - 2000] ^= 1;
  const cases: [string, Uint8Array, RegExp][] = [
    ['a Lambda', bytesOf('python_code.keras'), /Layer 'double': a Lambda holds Python code/],
    ['a cut archive', bytesOf('mlp.keras').slice(0, 9000), /damaged/],
    ['a flipped bit', flipped, /damaged \(model\.weights\.h5 does not match its checksum/],
    ['a cut HDF5 file', bytesOf('mlp.h5').slice(0, 9000), /HDF5 data is damaged/],
    ['weights alone', unzipSync(bytesOf('mlp.keras'))['model.weights.h5'], /holds no model_config/],
    ['another zip', zipSync({'a.txt': strToU8('a')}), /holds no config\.json/],
    ['a web page', strToU8('<!doctype html><html></html>'), /HTML page/],
    ['an empty file', new Uint8Array(0), /neither a \.keras archive nor/],
    [
      'an unknown layer',
      edited('mlp.keras', (layers) => (layers[2].class_name = 'Drop')),
      /Layer 'dropout': Unknown layer 'Drop'/,
    ],
    [
      'an unknown option',
      edited('mlp.keras', (layers) => (layers[1].config.gain = 2)),
      /Layer 'dense': a Dense has no option 'gain'/,
    ],
    [
      'an unsupported option',
      edited('cnn.keras', (layers) => (layers[2].config.renorm = true)),
      /Layer 'batch_normalization'.*'renorm'/,
    ],
    [
      'another width',
      edited('mlp.keras', (layers) => (layers[1].config.units = 9)),
      /'dense\/kernel' has shape \[6,9\], but its values have \[6,8\]/,
    ],
    [
      'a weight too many',
      edited('mlp.keras', (layers) => (layers[1].config.use_bias = false)),
      /'dense' has 1 weights, but the file holds 2/,
    ],
    [
      'an unknown operation',
      edited('operators.keras', (layers) => (layers.find(({name}) => name === 'tanh').class_name = 'Fft')),
      /Layer 'tanh': Unknown layer or operation 'fft'/,
    ],
  ];

  test.each(cases)('says so for %s, names the file, and leaves nothing behind', async (_, bytes, message) => {
    const folder = mkdtempSync(join(tmpdir(), 'tenon-keras-'));
    onTestFinished(() => rmSync(folder, {recursive: true}));
    writeFileSync(join(folder, 'broken.keras'), bytes);
    const before = tf.memory().numTensors;
    const error = await tf.loadLayersModel(join(folder, 'broken.keras')).catch((caught) => caught);
    expect(error.message).toMatch(message);
    expect(error.message).toContain('broken.keras');
    expect(tf.memory().numTensors).toBe(before);
  });

  test('does not keep the next one from opening', async () => {
    expectKerasOutputs(await tf.loadLayersModel(bytesOf('mlp.h5')), 'mlp.h5');
    await expect(tf.loadLayersModel('missing.keras')).rejects.toThrow('missing.keras does not exist');
  });
});
