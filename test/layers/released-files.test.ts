// What the first release saved opens whole.
import {readFileSync} from 'node:fs';
import {fileURLToPath} from 'node:url';
import * as tf from 'tenonjs';
import {expect, onTestFinished, test, vi} from 'vitest';
import {expectClose} from '../support/closeness.js';
import {registerClasses} from './fixtures/released/classes.mjs';

const pathOf = (name: string) => fileURLToPath(new URL(`fixtures/released/${name}`, import.meta.url));
registerClasses(tf);

test.each(Object.entries<any>(JSON.parse(readFileSync(pathOf('expected.json'), 'utf8'))))(
  "the model '%s' predicts, and goes on training from its optimizer's state",
  async (name, {x, y, outputs, trainable, trained}) => {
    const warn = vi.spyOn(console, 'warn').mockReturnValue();
    onTestFinished(() => warn.mockRestore());
    const model = await tf.loadLayersModel(pathOf(name));
    const predicted = () => (model.predict(tf.tensor(x)) as tf.Tensor).dataSync();
    expect(warn.mock.calls.join()).toMatch(name === 'custom' ? /No values are stored/ : /^$/);
    expect(model.trainableWeights.length).toBe(trainable);
    expect([model.metricsNames, model.optimizer.iterations]).toEqual([['loss', 'mae'], 2]);
    expectClose(predicted(), outputs.flat(), 1e-4);
    await model.trainOnBatch(tf.tensor(x), tf.tensor(y));
    expectClose(predicted(), trained.flat(), 1e-4);
  },
);

test('the key `keras` is read', async () => {
  const base = (await tf.loadLayersModel(pathOf('keras'))).getLayer('base') as tf.LayersModel;
  expect((base.layers.at(-1)?.getConfig().layer as any).config.keras).toBe(3);
});
