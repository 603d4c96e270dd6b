import * as tf from 'tenonjs';
import {describe, expect, test} from 'vitest';
import {artifactsOf} from '../layers/support.js';
import {casesOf, expectSame, HandBack, lacksKeras, outputsOf} from './support.js';

const handBack = new HandBack();

for (const [version, least] of [
  ['3', 300],
  ['2', 190],
  ['3.5.0', 220],
] as const) {
  const cases = await casesOf('python/functions.py', version);
  describe.skipIf(lacksKeras)(`a function in a model of Keras ${version}`, () => {
    test('is tried in many forms', () => expect(cases.length).toBeGreaterThan(least));

    test.each(cases)('$title', async ({title, file, inputs, outputs}) => {
      const before = tf.memory().numTensors;
      const model = await tf.loadLayersModel(file);
      const again = await tf.loadLayersModel(tf.io.fromMemory(await artifactsOf(model)));
      for (const one of [model, again]) expectSame(outputsOf(one, inputs), outputs);
      model.outputs.forEach(({shape}, at) =>
        expect(shape.map((length, axis) => length ?? outputs[at].shape[axis])).toEqual(outputs[at].shape),
      );
      if (version !== '3.5.0')
        await handBack.add(`${version}: ${title}`, model, {inputs}).catch((error) => {
          if (version === '3' || !/Layer '.*': Keras cannot express it/.test(error.message)) throw error;
        });
      model.dispose();
      again.dispose();
      expect(tf.memory().numTensors).toBe(before);
    });
  });
}

test.skipIf(lacksKeras)('Keras opens them again', async () => {
  expect(await handBack.faults(380)).toEqual({});
});
