import * as tf from 'tenonjs';
import {describe, expect, test} from 'vitest';
import {artifactsOf} from '../layers/support.js';
import {casesOf, expectSame, HandBack, lacksKeras, outputsOf, tensorsOf} from './support.js';

const handBack = new HandBack();
const camel = (name: string) => name.replace(/_(.)/g, (_, letter) => letter.toUpperCase());

for (const version of ['3', '2', '3.1.0', '3.5.0']) {
  const cases = await casesOf('python/categories.py', version);
  describe.skipIf(lacksKeras)(`a layer of Keras ${version}`, () => {
    test('is tried in many forms', () => expect(cases.length).toBeGreaterThan(55));

    test.each(cases)('$title', async ({title, file, inputs, outputs, kind, options, adapted}) => {
      const model = await tf.loadLayersModel(file);
      const again = await tf.loadLayersModel(tf.io.fromMemory(await artifactsOf(model)));
      for (const one of [model, again]) expectSame(outputsOf(one, inputs), outputs);
      if (version !== '3') return;
      await handBack.add(title, model, {inputs});
      if (!kind) return;

      // The same layer, made and adapted here.
      const args = Object.fromEntries(Object.entries(options).map(([name, value]) => [camel(name), value]));
      const layer = tf.layers[kind[0].toLowerCase() + kind.slice(1)](args);
      if (adapted) layer.adapt(...tensorsOf([adapted]));
      const input = tf.input({shape: inputs[0].shape.slice(1), dtype: inputs[0].dtype});
      expectSame(outputsOf(tf.model({inputs: input, outputs: layer.apply(input)}), inputs), outputs);
    });
  });
}

test.skipIf(lacksKeras)('Keras opens them again', async () => {
  expect(await handBack.faults(65)).toEqual({});
});
