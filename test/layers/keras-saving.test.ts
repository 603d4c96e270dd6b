// What needs no Python. test/keras/ has Keras open these files.
import {mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync} from 'node:fs';
import {tmpdir} from 'node:os';
import {join} from 'node:path';
import {fileURLToPath} from 'node:url';
import {strFromU8, strToU8, unzipSync, zipSync} from 'fflate';
import * as tf from 'tenonjs';
import {afterEach, beforeEach, expect, onTestFinished, test, vi} from 'vitest';
import {artifactsOf, expectSameTensors, kernelOf, line, wave} from './support.js';

const fixture = (name: string) => fileURLToPath(new URL(`fixtures/keras/${name}`, import.meta.url));
let folder: string;
beforeEach(() => void (folder = mkdtempSync(join(tmpdir(), 'tenon-keras-'))));
afterEach(() => rmSync(folder, {recursive: true}));

const chain = (inputShape: number[], ...layers: tf.layers.Layer[]) =>
  tf.sequential({layers: [tf.layers.inputLayer({inputShape}), ...layers]});

function warnings() {
  const spy = vi.spyOn(console, 'warn').mockImplementation(() => {});
  onTestFinished(() => spy.mockRestore());
  return spy.mock.calls;
}

function edited(name: string, edit: (config: any) => void) {
  const files = unzipSync(readFileSync(fixture(name)));
  const config = JSON.parse(strFromU8(files['config.json']));
  edit(config);
  return zipSync({...files, 'config.json': strToU8(JSON.stringify(config))});
}

test('a saved file goes on training as the model does, and saving leaks nothing', async () => {
  const model = chain(
    [3, 2],
    tf.layers.gru({units: 2, recurrentActivation: 'sigmoid'}),
    tf.layers.dense({units: 1}),
  );
  const rate = tf.train.cosineDecay({initialLearningRate: 0.1, decaySteps: 9});
  model.compile({optimizer: tf.train.adamw(rate).configure({clipNorm: 0.5}), loss: 'mse', metrics: ['rmse']});
  const [x, y] = [wave(tf, [4, 3, 2]), wave(tf, [4, 1])];
  await model.fit(x, y, {epochs: 2});
  const before = tf.memory().numTensors;
  await model.save(join(folder, 'deep/tuned.keras'));
  expect(tf.memory().numTensors).toBe(before);
  const again = await tf.loadLayersModel(join(folder, 'deep/tuned.keras'));
  for (const one of [model, again]) await one.fit(x, y, {epochs: 3, shuffle: false});
  expectSameTensors(again.getWeights(), model.getWeights(), 1e-6);
  expect(again.metricsNames).toEqual(['loss', 'rmse']);
});

test('a folder that an earlier version saved under such a name opens, and is replaced by the file', async () => {
  const path = join(folder, 'old.keras');
  await line().save(`${path}/`);
  expect(readdirSync(path).sort()).toEqual(['model.json', 'weights.bin']);
  expect(kernelOf(await tf.loadLayersModel(path))).toEqual([1]);
  await line({kernelInitializer: 'zeros'}).save(path);
  expect(statSync(path).isFile()).toBe(true);
  expect(kernelOf(await tf.loadLayersModel(path))).toEqual([0]);
  expect(readdirSync(folder)).toEqual(['old.keras']);

  mkdirSync(join(folder, 'full.keras'));
  writeFileSync(join(folder, 'full.keras/notes.txt'), '');
  await expect(line().save(join(folder, 'full.keras'))).rejects.toThrow(/folder that holds other files/);
});

class Twice extends tf.layers.Layer {
  static className = 'Twice';
}

test.each([
  ['a layer of JavaScript', () => chain([2], new Twice({name: 'odd'}))],
  ['a lambda', () => chain([2], tf.layers.lambda({name: 'odd', function: (x: tf.Tensor) => x.neg()}))],
  [
    "TensorFlow.js's resizing",
    () => chain([2, 2, 1], tf.layers.resizing({name: 'odd', height: 3, width: 3})),
  ],
  ['an activation', () => chain([2], tf.layers.dense({name: 'odd', units: 1, activation: 'hardSigmoid'}))],
  [
    'a mask that only Keras would heed',
    () =>
      chain(
        [4],
        tf.layers.embedding({inputDim: 3, outputDim: 2, maskZero: true}),
        tf.layers.globalAveragePooling1d({name: 'odd'}),
      ),
  ],
])('%s is refused by name, and the earlier file stays', async (_, make) => {
  const [path, model] = [join(folder, 'model.keras'), make()];
  writeFileSync(path, 'earlier');
  const before = tf.memory().numTensors;
  await expect(model.save(path)).rejects.toThrow(/^Layer 'odd': Keras cannot express it/);
  expect([readdirSync(folder), readFileSync(path, 'utf8'), tf.memory().numTensors]).toEqual([
    ['model.keras'],
    'earlier',
    before,
  ]);
});

test('weights alone go into an existing model, or none do', async () => {
  const make = (units: number) => chain([3, 2], tf.layers.lstm({units: 2}), tf.layers.dense({units}));
  const [source, twin, other] = [make(1), make(1), make(2)];
  const path = join(folder, 'x.weights.h5');
  await source.save(path);
  await twin.loadWeights(readFileSync(path));
  expectSameTensors(twin.getWeights(), source.getWeights(), 0);
  const earlier = other.getWeights().map((weight) => weight.clone());
  await expect(other.loadWeights(path)).rejects.toThrow(
    /x\.weights\.h5: The weight .* has shape \[2,2\], but its values have \[2,1\]/,
  );
  expectSameTensors(other.getWeights(), earlier, 0);
  await expect(tf.loadLayersModel(path)).rejects.toThrow(/call its loadWeights/);
});

test('the weights of an .h5 file go in order into layers of other names', async () => {
  const model = chain([6], ...[8, 5, 3].map((units) => tf.layers.dense({units})));
  await model.loadWeights(fixture('mlp.h5'));
  expectSameTensors(model.getWeights(), (await tf.loadLayersModel(fixture('mlp.h5'))).getWeights(), 0);
});

test('weights with other names are refused where their order is not clear', async () => {
  const model = chain(
    [2],
    tf.layers.dense({name: 'z', units: 2, useBias: false}),
    tf.layers.dense({name: 'a', units: 2, useBias: false}),
  );
  const modelTopology = {
    keras_version: '2.15.0',
    model_config: {...(model.toJSON(null, false) as object), keras_version: undefined},
  };
  const open = async (...names: string[]) => {
    const {data, specs} = await tf.io.encodeWeights(
      names.map((name, at) => ({name, tensor: tf.fill([2, 2], at)})),
    );
    return kernelOf(
      await tf.loadLayersModel(tf.io.fromMemory({modelTopology, weightSpecs: specs, weightData: data})),
    )[0];
  };
  expect([await open('z_1/kernel', 'a_1/kernel'), await open('a_1/kernel', 'z_1/kernel')]).toEqual([0, 1]);
  await expect(open('w0', 'w1')).rejects.toThrow(/do not match the model/);
});

test.each(['towers.keras', 'towers_keras213.keras'])(
  'the layer that the models of %s share stays one',
  async (file) => {
    const opened = await tf.loadLayersModel(fixture(file));
    await opened.save(join(folder, 'towers.keras'));
    const copies = [
      await tf.loadLayersModel(join(folder, 'towers.keras')),
      await tf.loadLayersModel(tf.io.fromMemory(await artifactsOf(opened))),
    ];
    // One shared layer, one more in each tower, and the head.
    for (const model of [opened, ...copies]) expect(model.weights).toHaveLength(8);
  },
);

test("a Lambda takes the function that is given for its name, also from Tenon's own file", async () => {
  const lambdas = {double: (x: tf.Tensor) => x.mul(2)};
  const model = await tf.loadLayersModel(fixture('python_code.keras'), {lambdas});
  const again = await tf.loadLayersModel(tf.io.fromMemory(await artifactsOf(model)), {lambdas});
  const x = wave(tf, [1, ...model.inputs[0].shape.slice(1)]);
  for (const one of [model, again]) expectSameTensors(one.execute(x, 'double'), x.mul(2));
});

test('an unknown layer is not blamed on a bundle', async () => {
  const error = await tf
    .loadLayersModel(edited('mlp.keras', ({config}) => (config.layers[2].class_name = 'Drop')))
    .catch((caught) => caught);
  expect(error.message).toMatch(/Unknown layer 'Drop'.*registerClass/);
  expect(error.message).not.toContain('bundle');
});

test('a metric that is lacking costs a warning, and an optimizer that is lacking only the training', async () => {
  const said = warnings();
  const [x, y] = [tf.ones([2, 4]), tf.tensor1d([0, 2])];
  const measured = await tf.loadLayersModel(
    edited('compiled.keras', ({compile_config}) =>
      compile_config.metrics.push({class_name: 'MeanIoU', config: {num_classes: 3}}),
    ),
  );
  expect(said).toEqual([[expect.stringMatching(/left out.*MeanIoU/)]]);
  expect(await measured.trainOnBatch(x, y)).toHaveLength(2);

  const model = await tf.loadLayersModel(
    edited('compiled.keras', ({compile_config}) => (compile_config.optimizer.config.use_ema = true)),
  );
  expect(model.evaluate(x, y)).toHaveLength(2);
  await expect(model.fit(x, y)).rejects.toThrow(/compiled again.*'use_ema'/);
});

test("the ops of TensorFlow 2.3's layers take constants of the right type", async () => {
  const T = {type: 'DT_FLOAT'};
  const node = (name: string, op: string, from: string[], attr: object, constants = {}) => ({
    name,
    class_name: 'TensorFlowOpLayer',
    config: {name, node_def: {name, op, attr}, constants},
    inbound_nodes: [from.map((source) => [source, 0, 0, {}])],
  });
  const layers = [
    {
      name: 'x',
      class_name: 'InputLayer',
      config: {name: 'x', batch_input_shape: [null, 2, 3]},
      inbound_nodes: [],
    },
    node('less', 'Sub', ['x'], {T}, {0: 3}),
    node('joined', 'ConcatV2', ['x', 'less'], {T, N: {i: '2'}}, {2: -1}),
    node('mean', 'Mean', ['joined'], {T, keep_dims: {b: true}}, {1: [1]}),
    node('shape', 'Shape', ['x'], {T}),
    node('out', 'Reshape', ['mean', 'shape'], {T}),
  ];
  const config = {name: 'net', layers, input_layers: [['x', 0, 0]], output_layers: [['out', 0, 0]]};
  const model = await tf.models.modelFromJSON({
    modelTopology: {keras_version: '2.3.0-tf', model_config: {class_name: 'Model', config}},
  });
  const x = wave(tf, [2, 2, 3]);
  const again = await tf.loadLayersModel(tf.io.fromMemory(await artifactsOf(model)));
  for (const one of [model, again])
    expectSameTensors(
      one.predict(x),
      tf
        .concat([x, tf.sub(3, x)], -1)
        .mean(1)
        .reshape([2, 2, 3]),
    );
  expect(model.outputShape).toEqual([null, 2, 3]);
});

test.each(['lstm', 'gru'])(
  'a %s with the steep gates of TensorFlow.js takes its own weights back',
  async (kind) => {
    const model = chain([3, 2], tf.layers[kind]({units: 2}));
    const x = wave(tf, [2, 3, 2]);
    const expected = model.predict(x);
    await model.save(join(folder, 'a.keras'));
    await model.loadWeights(join(folder, 'a.keras'));
    expect(
      (model.predict(x) as tf.Tensor)
        .sub(expected as tf.Tensor)
        .abs()
        .max()
        .arraySync(),
    ).toBeLessThan(1e-6);
  },
);

test("loadWeights restores a momentum as it was, and gives no optimizer another kind's state", async () => {
  const [x, y, file] = [wave(tf, [4, 2]), wave(tf, [4, 1]), join(folder, 'a.keras')];
  const trained = (optimizer: any) => {
    const model = chain([2], tf.layers.dense({units: 1}));
    model.compile({optimizer, loss: 'mse'});
    return model;
  };
  const steps = async (model: tf.LayersModel) =>
    (await model.fit(x, y, {epochs: 3, shuffle: false})).history.loss as number[];
  const [model, twin] = [0, 1].map(() => trained(tf.train.momentum(0.1, 0.9)));
  await steps(model);
  await model.save(file);
  await twin.loadWeights(file);
  expect(await steps(twin)).toEqual((await steps(model)).map((loss) => expect.closeTo(loss, 5)));

  const [adam, adadelta, warned] = [trained('adam'), trained('adadelta'), warnings()];
  await steps(adam);
  await adam.save(file);
  await adadelta.loadWeights(file);
  expect([warned.length, (await steps(adadelta)).every(Number.isFinite)]).toEqual([1, true]);
});

test('the weights of a layer that is added to a loaded model are saved', async () => {
  await chain([2], tf.layers.dense({units: 3})).save(join(folder, 'a.keras'));
  const model = (await tf.loadLayersModel(join(folder, 'a.keras'))) as tf.Sequential;
  model.add(tf.layers.dense({units: 1}));
  await model.save(join(folder, 'a.weights.h5'));
  const twin = chain([2], tf.layers.dense({units: 3}), tf.layers.dense({units: 1}));
  await twin.loadWeights(join(folder, 'a.weights.h5'));
  expect(twin.getWeights().at(-2).arraySync()).toEqual(model.getWeights().at(-2).arraySync());
});

test("the text among a Lambda's arguments is saved as it is", async () => {
  const scale = (x, {mode}) => x.mul(mode === 'half_pixel' ? 3 : 1);
  const saved = await artifactsOf(
    chain([1], tf.layers.lambda({name: 'scale', function: scale, arguments: {mode: 'half_pixel'}})),
  );
  const model = await tf.loadLayersModel(tf.io.fromMemory(saved), {lambdas: {scale}});
  expect((model.predict(tf.ones([1, 1])) as tf.Tensor).arraySync()).toEqual([[3]]);
});
