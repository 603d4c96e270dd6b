import {readFileSync} from 'node:fs';
import {join} from 'node:path';
import {pathToFileURL} from 'node:url';
import * as tf from 'tenonjs';
import {expect, test} from 'vitest';
import {compileAhead} from '../../src/bundler/ahead/compile.js';
import {bundle} from '../../src/bundler/bundle.js';
import {fileHandler} from '../models/catalogue.mjs';
import {ROOT} from '../support/built.js';
import {expectClose} from '../support/closeness.js';
import {makeWorkspace} from './workspace.js';

const {path, write, run} = makeWorkspace();
const load = (file: string) => import(pathToFileURL(file).href);
const kerasFile = (name: string) => join(ROOT, 'test/layers/fixtures/keras', name);

test.each(['cnn', 'recurrent', 'transformer'])(
  'the %s model predicts as in the library, bundled and compiled ahead',
  async (name) => {
    const model = await tf.loadLayersModel(kerasFile(`${name}.keras`));
    await model.save(path(name));
    const shapes = model.inputs.map(({shape}) => shape.map((length) => length ?? 1));
    const inputs = shapes.map((shape, at) =>
      tf.randomUniform(shape, 0, 3, 'float32', at + 1).cast(model.inputs[at].dtype),
    );
    const [expected] = [model.predict(inputs)].flat();

    const {code, selection} = await bundle({models: [path(name)], isQuick: true});
    expect(selection.gradients).toEqual([]);
    expect(code.match(/ConvLSTM2DCell|Adadelta/g)).toBeNull();
    const small = await load(write(`${name}.mjs`, code));
    const loaded = await small.loadLayersModel(fileHandler({path: path(`${name}/model.json`)}));
    const [actual] = [loaded.predict(inputs.map((x) => small.tensor(x.dataSync(), x.shape, x.dtype)))].flat();
    expectClose(actual.dataSync(), expected.dataSync());

    const files = await compileAhead(kerasFile(`${name}.keras`), {outputs: [], chooseShapes: () => shapes});
    for (const [file, contents] of Object.entries(files)) write(`${name}-ahead/${file}`, contents);
    const ahead = await (await load(path(`${name}-ahead/index.js`))).load();
    const outputs = ahead.run(
      Object.fromEntries(inputs.map((x, at) => [model.inputNames[at], x.dataSync()])),
    );
    expectClose(outputs[model.outputNames[0]].data, expected.dataSync());
  },
);

test('a program that builds and fits a model gets its classes, optimizer and gradients', async () => {
  const entry = write(
    'train.js',
    `import * as tf from 'tenonjs';
    const layers = [tf.layers.dense({units: 4, inputShape: [1], activation: 'tanh', kernelInitializer: 'ones'}), tf.layers.dense({units: 1})];
    const model = tf.sequential({layers});
    model.compile({optimizer: 'sgd', loss: 'meanSquaredError', metrics: ['mae']});
    const {history} = await model.fit(tf.tensor([[1], [2]]), tf.tensor([[5], [6]]), {epochs: 60, verbose: 0});
    console.log(history.loss.at(-1) / history.loss[0]);`,
  );
  const {code} = await bundle({entry, isQuick: true});
  expect(code.match(/ConvLSTM|Conv3D/g)).toBeNull();
  expect(await run(write('trained.js', code))).toBeLessThan(0.2);
});

test('a class that nothing registers fails the build', async () => {
  const json = readFileSync(path('cnn/model.json'), 'utf8').replace('"Dense"', '"Mystery"');
  await expect(bundle({models: [write('cnn/other.json', json)]})).rejects.toThrow(
    /classes that are not supported: "Mystery"/,
  );
});
