// Models that Keras wrote count, evaluate, freeze and train as they did there.
import {readFileSync} from 'node:fs';
import {fileURLToPath} from 'node:url';
import type * as h5wasm from 'h5wasm';
import * as tf from 'tenonjs';
import {describe, expect, onTestFinished, test} from 'vitest';
import {expectClose} from '../support/closeness.js';
import {Block, Tower} from './keras-classes.js';
import {artifactsOf, editedHdf5, openConverted} from './support.js';

const pathOf = (file: string) => fileURLToPath(new URL(`fixtures/training/${file}`, import.meta.url));
const expected = JSON.parse(readFileSync(pathOf('expected.json'), 'utf8'));
const open = (file: string) => tf.loadLayersModel(pathOf(file));

async function reloaded(model: tf.LayersModel) {
  const artifacts = await artifactsOf(model);
  model.dispose();
  return tf.loadLayersModel(tf.io.fromMemory(artifacts));
}

function expectOutputs(model: tf.LayersModel, x: number[], outputs: number[]) {
  tf.tidy(() => expectClose((model.predict(tf.tensor(x)) as tf.Tensor).dataSync(), outputs.flat(3), 1e-4));
}

async function expectTraining(model: tf.LayersModel, keras: any) {
  const [x, y, sampleWeight] = [keras.x, keras.y, keras.sampleWeight].map(
    (values) => values && tf.tensor(values),
  );
  expect([model.countParams(), model.trainableWeights.length]).toEqual([keras.params, keras.trainable]);
  expectOutputs(model, keras.x, keras.before);
  model.compile({optimizer: 'sgd', loss: keras.loss, metrics: keras.metrics});
  const scores = [model.evaluate(x, y, {batchSize: 2, sampleWeight})].flat();
  expectClose(
    scores.map((score) => score.dataSync()[0]),
    keras.scores,
    1e-4,
  );
  const {history} = await model.fit(x, y, {batchSize: 2, epochs: 2, shuffle: false, sampleWeight});
  expectClose(
    model.metricsNames.flatMap((name) => history[name] as number[]),
    keras.history.flat(),
    1e-4,
  );
  expectOutputs(model, keras.x, keras.after);
  tf.dispose([x, y, sampleWeight, scores]);
}

const CASES = Object.values<any>(expected.training).flatMap((keras) =>
  keras.files.map((file) => [file, keras]),
);

describe.each(CASES)('%s trains as in Keras', (file, keras) => {
  test('and leaves nothing behind', async () => {
    const before = tf.memory().numTensors;
    const model = await open(file);
    await expectTraining(model, keras);
    model.dispose();
    expect(tf.memory().numTensors).toBe(before);
  });

  // The layers that this model's constructor makes have no names, under which their weights could be saved.
  if (file !== 'subclassed.keras') {
    test('call by call, once Tenon has saved it', async () => {
      tf.env().set('COMPILE', false);
      onTestFinished(() => tf.env().set('COMPILE', true));
      await expectTraining(await reloaded(await open(file)), keras);
    });
  }
});

test('a model that is built on the layers of one from Keras trains as it does', async () => {
  const {inputs, outputs} = await open('masked.keras');
  const head = tf.layers.activation({activation: 'linear'}).apply(outputs) as tf.SymbolicTensor;
  await expectTraining(tf.model({inputs, outputs: head}), expected.training.masked);
});

test.each(['fields', 'frozen_fields'])('the sublayers of %s.h5 load once it is converted', async (name) => {
  const {x, before} = expected.training[name];
  expectOutputs(await openConverted(readFileSync(pathOf(`${name}.h5`))), x, before);
});

test('a dataset weighs a masked metric by its steps', async () => {
  const {x, y, loss, metrics, scores} = expected.training.masked;
  const model = await open('masked.keras');
  model.compile({optimizer: 'sgd', loss, metrics});
  const data = tf.data.array(x.map((xs, row) => ({xs, ys: y[row]}))).batch(2);
  const results = (await model.evaluateDataset(data)) as tf.Scalar[];
  expectClose(
    results.map((result) => result.dataSync()[0]),
    scores,
    1e-4,
  );
});

test.each([false, true])(
  '`trainable` reaches the layers inside as in Keras (saved between steps: %s)',
  async (saves) => {
    let model = await open('frozen.keras');
    for (const {path, value, x, y, trainable, after} of expected.freezing) {
      path.reduce((layer, name) => layer.getLayer(name), model).trainable = value;
      if (saves) model = await reloaded(model);
      expect(model.trainableWeights.length, `${path} = ${value}`).toBe(trainable);
      model.compile({optimizer: tf.train.sgd(0.1), loss: 'mse'});
      await model.trainOnBatch(tf.tensor(x), tf.tensor(y));
      expectOutputs(model, x, after);
    }
  },
);

test('a model that is frozen after `compile` trains what it did then, and stays frozen', async () => {
  const [{x, y, after}] = expected.freezing;
  const model = await open('frozen.keras');
  model.compile({optimizer: tf.train.sgd(0.1), loss: 'mse'});
  model.trainable = false;
  await model.trainOnBatch(tf.tensor(x), tf.tensor(y));
  expectOutputs(model, x, after);
  expect(model.weights.filter(({trainable}) => trainable)).toEqual([]);
});

describe('a weight and its stored array must find each other', () => {
  function withBlock(change: (block: any) => void) {
    class Changed extends Block {
      constructor(config: any) {
        super(config);
        change(this);
      }
    }
    class Outer extends Tower {
      override block = new Changed({});
    }
    tf.serialization.registerClass(Outer);
    onTestFinished(() => void tf.serialization.registerClass(Tower));
    return open('fields.keras');
  }

  test('a sublayer that is in no field is an error', async () => {
    const hide = (block: any) => Object.defineProperty(block, 'layerNorm', {enumerable: false});
    await expect(withBlock(hide)).rejects.toThrow(
      'No weight takes the stored array /layers/tower/block/layer_norm/vars/0',
    );
  });

  test('a sublayer that Python did not have is an error', async () => {
    const add = (block: any) => (block.extra = tf.layers.dense({units: 1, name: 'extra'})).build([null, 1]);
    await expect(withBlock(add)).rejects.toThrow("'extra' has 2 weights, but the file holds 0");
  });

  test("an .h5 file's weights for no layer are an error", async () => {
    const bytes = await editedHdf5(readFileSync(pathOf('fields.h5')), (root: h5wasm.File) => {
      const group = root.get('model_weights/top_level_model_weights') as h5wasm.Group;
      group.delete_attribute('weight_names');
      group.create_attribute('weight_names', ['gain']);
    });
    await expect(tf.loadLayersModel(bytes)).rejects.toThrow(/No layer takes .* 'top_level_model_weights'/);
  });
});
