import {readFileSync} from 'node:fs';
import {fileURLToPath} from 'node:url';
import * as tf from 'tenonjs/node';
import {describe, expect, onTestFinished, test} from 'vitest';
import {folderOf} from '../io/sample.js';
import {describeBackends} from '../support/backends.js';
import {expectClose} from '../support/closeness.js';
import {noLibrary} from './library.js';

const FOLDER = fileURLToPath(new URL('fixtures/saved-model', import.meta.url));
const EXPECTED = JSON.parse(readFileSync(`${FOLDER}.json`, 'utf8'));
const GRAPH = readFileSync(`${FOLDER}/saved_model.pb`);

async function load(signature?: string) {
  const model = await tf.node.loadSavedModel(FOLDER, undefined, signature);
  onTestFinished(() => model.dispose());
  return model as any;
}

test("a SavedModel's tags and signatures are listed", async () => {
  const [{tags, signatureDefs}] = await tf.node.getMetaGraphsFromSavedModel(FOLDER);
  expect([tags, Object.keys(signatureDefs)]).toEqual([['serve'], ['mixed', 'serving_default']]);
  expect(signatureDefs.mixed.inputs).toEqual({
    count: {name: 'mixed_count:0', dtype: 'int32', tfDtype: 'DT_INT64'},
    words: {name: 'mixed_words:0', dtype: 'string', tfDtype: 'DT_STRING', shape: [-1]},
  });
});

test.each([
  [{}, /saved_model\.pb cannot be read.*no such file/],
  [{'saved_model.pb': GRAPH.subarray(0, 999)}, /saved_model\.pb cannot be read.*cut short/],
  [{'saved_model.pb': '<html></html>'}, /saved_model\.pb cannot be read/],
])('a damaged SavedModel is named: %#', (files, message) =>
  expect(tf.node.loadSavedModel(folderOf(files))).rejects.toThrow(message),
);

test('a wrong tag or signature is answered with those that exist', async () => {
  await expect(tf.node.loadSavedModel(FOLDER, ['train'])).rejects.toThrow('tags [train], only [serve]');
  await expect(load('other')).rejects.toThrow("no signature 'other', only [mixed,serving_default]");
});

describe.skipIf(noLibrary)('with libtensorflow', () => {
  describeBackends(
    'a SavedModel',
    () => {
      test("gives TensorFlow's outputs, which other ops can take", async () => {
        const model = await load();
        const image = tf.tensor(EXPECTED.image).neg().neg();
        expect(model.inputs).toMatchObject([{name: 'serving_default_image', shape: [-1, 3, 3, 1]}]);
        expectClose(model.predict(image).dataSync(), EXPECTED.scores.flat());
        expectClose(model.predict({image}).scores.sum(1).dataSync(), [1, 1]);
      });

      test('takes and gives strings, int64 and float64', async () => {
        const model = await load('mixed');
        const long = 'longer than the 22 bytes that a cell holds';
        const inputs = {words: tf.tensor(['é', long, '']), count: tf.tensor([1, 2], [2], 'int32')};
        const outputs = Object.entries<tf.Tensor>(model.predict(inputs));
        expect(outputs.map(([name, y]) => [name, y.dtype, y.arraySync()])).toEqual([
          ['half', 'float32', [0.5, 1]],
          ['ids', 'int32', [2, -1, -1]],
          ['picked', 'string', [`${long}!`, '!']],
          ['square', 'int32', [1, 4]],
        ]);
      });

      test('takes a shape that the graph takes, though the signature does not state it', async () => {
        const model = await load();
        expect(model.predict(tf.zeros([2, 5, 4, 1])).arraySync()).toEqual(
          new Array(2).fill(new Array(3).fill(expect.closeTo(1 / 3))),
        );
        expect(() => model.predict(tf.zeros([3, 3]))).toThrow(/^predict: .*rank of \[-1,3,3,1\].*\[3,3\]/);
      });

      test('refuses bad inputs, and works afterwards', async () => {
        const model = await load('mixed');
        const words = tf.tensor(['a']);
        const count = (value: number) => tf.scalar(value, 'int32');
        expect(() => model.predict({words})).toThrow('predict: the model takes the inputs count, words.');
        expect(() => model.predict([words, words])).toThrow("'count' must be int32, but is string");
        expect(() => model.predict([count(5), words])).toThrow(/^predict: .*5 is not in \[0, 1\)/);
        expect(() => model.execute([count(1e5), words], 'square')).toThrow('int32 cannot hold');
        expect(model.execute([count(1000), words], 'square').arraySync()).toBe(1e6);
      });
    },
    ['tensorflow', 'wasm'],
  );

  test('models are counted until disposed, and one without its variables is refused', async () => {
    const model = await load();
    await expect(
      tf.node.loadSavedModel(folderOf({'saved_model.pb': GRAPH, 'variables/variables.index': 'x'})),
    ).rejects.toThrow(/^loadSavedModel: .*my net/);
    expect(tf.node.getNumOfSavedModels()).toBe(1);
    model.dispose();
    expect(tf.node.getNumOfSavedModels()).toBe(0);
    expect(() => model.predict([])).toThrow('disposed');
  });
});
