import {readFileSync} from 'node:fs';
import {join} from 'node:path';
import {fileURLToPath} from 'node:url';
import * as tf from 'tenonjs';
import {describe, expect, test} from 'vitest';
import '../layers/keras-classes.js';
import {LAYER_CASES} from '../layers/layer-cases.js';
import {setWaves, wave} from '../layers/support.js';
import {firstDifference} from '../support/closeness.js';
import {casesOf, expectSame, HandBack, lacksKeras, outputsOf, tensorsOf} from './support.js';

const handBack = new HandBack();
const MODELS =
  'mlp cnn residual recurrent transformer convolutions masked cells operators nested preprocessing encoder deferred towers'.split(
    ' ',
  );

for (const version of ['3', '2', '3.1.0', '3.5.0', '3.10.0']) {
  const names =
    version.length === 1
      ? [...MODELS, 'mobilenet', ...(version === '3' ? ['attention', 'constants', 'more_operators'] : [])]
      : ['recurrent', 'transformer', 'cnn', ...(version === '3.1.0' ? [] : ['towers'])];
  const cases = await casesOf('../layers/fixtures/keras/make.py', version, ...names);
  test.skipIf(lacksKeras).each(cases)(
    `$title of Keras ${version} gives its outputs`,
    async ({title, file, inputs, outputs}) => {
      if (version !== '3.1.0')
        expectSame(outputsOf(await tf.loadLayersModel(file.replace(/keras$/, 'h5')), inputs), outputs);
      const model = await tf.loadLayersModel(file);
      expectSame(outputsOf(model, inputs), outputs);
      const typed = inputs.map((input: object) => ({...input, dtype: 'float32'}));
      // Keras cannot open its own file of towers.
      if (version === '3' && title !== 'towers')
        await handBack.addWeights(`weights of ${title}`, model, {inputs: typed, file});
      await handBack.add(`${version}: ${title}`, model, {inputs: typed}).catch((error) => {
        if (version !== '2' || !/Layer '.*': Keras cannot express it/.test(error.message)) throw error;
      });
    },
  );
}

const cases = await casesOf('python/files.py');
const named = (name: string) => cases.find((one) => one.name === name);

describe.skipIf(lacksKeras)('what Keras stores', () => {
  test.each(['whole.weights.h5', 'sharded.weights.json', 'weights.keras', 'unzipped'])(
    '%s gives a model its weights',
    async (source) => {
      const {folder, inputs, outputs} = named('weights');
      const model = await tf.loadLayersModel(join(folder, 'start.keras'));
      expect(outputsOf(model, inputs)).not.toEqual(outputs);
      await model.loadWeights(join(folder, source));
      expectSame(outputsOf(model, inputs), outputs);
    },
  );

  // Keras rounds the values between the layers too.
  test.each(['bfloat16', 'int8'])('%s weights are widened', async (name) => {
    const {file, inputs, outputs} = named(name);
    expectSame(outputsOf(await tf.loadLayersModel(file), inputs), outputs, 0.03);
  });

  test('int4 weights are refused', async () => {
    await expect(tf.loadLayersModel(join(named('weights').folder, 'int4.keras'))).rejects.toThrow(
      /quantized as int4/,
    );
  });

  test("Python's functions are given by name, also in a folder on disk or on a server", async () => {
    const {file, folder, inputs, outputs} = named('code');
    const lambdas = {
      shout: (text: string) => text.toUpperCase(),
      scaled: (x: tf.Tensor, {scaleBy}: any) => x.mul(scaleBy),
    };
    await expect(tf.loadLayersModel(file)).rejects.toThrow(/'standardize'.*lambdas: \{"shout"/);
    const fetchFunc = async (url: any) =>
      new Response(
        readFileSync(join(folder, 'code_folder', new URL(url).pathname.slice('/code.keras'.length))),
      );
    for (const source of [file, join(folder, 'code_folder'), 'https://models.test/code.keras/?v=1']) {
      const model = await tf.loadLayersModel(source, {
        lambdas,
        ...(source.startsWith('https') && {fetchFunc}),
      });
      expectSame(outputsOf(model, inputs), outputs);
      await handBack.add(`code from ${source}`, model, {inputs}, {lambdas});
    }
  });

  test('the layers of keras.applications open', async () => {
    const {file, inputs, outputs} = named('applications');
    const model = await tf.loadLayersModel(file);
    expectSame(outputsOf(model, inputs), outputs);
    await handBack.add('applications', model, {inputs});
  });

  test.each(cases.filter(({draws}) => draws))(
    "$title draws each of Keras's results, and no other",
    async ({title, file, inputs, outputs, draws}) => {
      const model = await tf.loadLayersModel(file);
      expectSame(outputsOf(model, inputs), outputs);
      const met = new Set<number>();
      const step = tf.jit((x: tf.Tensor) => [model.apply(x, {training: true})].flat()[0] as tf.Tensor);
      for (let draw = 0; draw < 80; draw++) {
        const values = tf.tidy(() => step(tensorsOf(inputs)[0]).dataSync());
        met.add(draws.findIndex((one: any) => !firstDifference(values, one.values, 1e-3)));
      }
      expect([...met].sort()).toEqual([...draws.keys()]);
      await handBack.add(title, model, {inputs});
    },
  );
});

test.skipIf(lacksKeras)(
  'a model of each layer of TensorFlow.js is saved for Keras, or refused by name',
  async () => {
    const refused = new Set<string>();
    for (const {layer, args, shapes, tokens, masked} of LAYER_CASES.filter((one) => !one.alone)) {
      // With as many filters as columns, Keras adds the bias along the columns.
      if (layer === 'conv2d' && (args as any).dataFormat) continue;
      const ports = shapes.map((shape) => tf.input({shape}));
      const given = masked ? ports.map((port) => tf.layers.masking().apply(port)) : ports;
      const made = tf.layers[layer](typeof args === 'function' ? args(tf) : args);
      const model = tf.model({inputs: ports, outputs: made.apply(given.length > 1 ? given : given[0])});
      setWaves(tf, model);
      const inputs = shapes.map((shape, at) => {
        const values = [...wave(tf, [2, ...shape], at).dataSync()].map((value, place) =>
          masked && place >= shape[1] && place < 2 * shape[1]
            ? 0
            : tokens
              ? Math.floor(Math.abs(value) * tokens)
              : value,
        );
        return {shape: [2, ...shape], dtype: 'float32', values};
      });
      await handBack
        .add(`${layer} ${JSON.stringify(args)} ${masked ?? ''}`, model, {inputs})
        .catch((error) => {
          expect(error.message).toMatch(/^Layer '\w+': Keras cannot express it/);
          refused.add(layer);
        });
    }
    expect([...refused].sort()).toEqual(['activation', 'bidirectional', 'rnn', 'upSampling2d']);
  },
);

test.skipIf(lacksKeras).each(['fields.keras', 'fields.h5', 'subclassed.keras'])(
  "the custom classes of %s go back to Python's",
  async (file) => {
    const model = await tf.loadLayersModel(
      fileURLToPath(new URL(`../layers/fixtures/training/${file}`, import.meta.url)),
    );
    setWaves(tf, model);
    const shape = [2, ...model.inputs[0].shape.slice(1)];
    await handBack.add(file, model, {
      inputs: [{shape, dtype: 'float32', values: [...wave(tf, shape).dataSync()]}],
    });
  },
);

test.skipIf(lacksKeras)('Keras opens them again', async () => {
  expect(await handBack.faults(150)).toEqual({});
});
