import * as tf from 'tenonjs';
import {afterEach, describe, expect, test, vi} from 'vitest';
import {artifactsOf} from '../layers/support.js';
import {expectClose} from '../support/closeness.js';
import {casesOf, expectSame, HandBack, lacksKeras, outputsOf, tensorsOf} from './support.js';

const handBack = new HandBack();
const warnings = vi.spyOn(console, 'warn');
afterEach(() => expect(warnings.mock.calls.splice(0)).toEqual([]));

const rising = (values: number[]) => values.toSorted((a, b) => a - b);

for (const version of ['3', '2', '3.5.0']) {
  const cases = await casesOf('python/training.py', version);
  describe.skipIf(lacksKeras)(`a compiled file of Keras ${version}`, () => {
    test('is tried in many forms', () => expect(cases.length).toBeGreaterThan(42));

    test.each(cases)(
      '$title measures, and trains on, as Keras does',
      async ({title, file, inputs, targets, weights, measured, losses, outputs}) => {
        const opened = await tf.loadLayersModel(file);
        const copy = await tf.loadLayersModel(
          tf.io.fromMemory(await artifactsOf(opened, {includeOptimizer: true})),
        );
        const [x, y, [sampleWeight]] = [inputs, targets, weights ? [weights] : []].map(tensorsOf);
        for (const model of [opened, copy]) {
          const values = [model.evaluate(x, y, {batchSize: 4, sampleWeight})]
            .flat()
            .map((value) => value.dataSync()[0]);
          // Some versions do not report the loss of each output.
          const reported = values.filter(
            (_, at) =>
              values.length === Object.keys(measured).length || !/_loss$/.test(model.metricsNames[at]),
          );
          expectClose(rising(reported), rising(Object.values(measured)), 1e-4);
          const {history} = await model.fit(x, y, {
            epochs: losses.length,
            batchSize: 64,
            shuffle: false,
            sampleWeight,
          });
          expectClose(history.loss as number[], losses, 1e-4);
          expectSame(outputsOf(model, inputs), outputs, 1e-3);
        }
        if (version !== '3.5.0')
          await handBack.add(`${version}: ${title}`, opened, {
            inputs,
            targets: title === 'legacy_optimizer' ? undefined : targets,
          });
      },
    );
  });
}

const PROGRAMS = (await casesOf('python/training.py')).filter(({name}) =>
  /^(cnn_frozen|text|tabular|encoder)$/.test(name),
);

test.skipIf(lacksKeras).each(PROGRAMS)(
  '$title is tuned with AdamW, frozen and then whole',
  async ({title, file, inputs, targets}) => {
    const model = await tf.loadLayersModel(file);
    const [x, y] = [inputs, targets].map(tensorsOf);
    for (const isWhole of [false, true]) {
      if (isWhole) for (const layer of model.layers) layer.trainable = true;
      model.compile({optimizer: tf.train.adamw(0.01), loss: model.loss});
      await model.fit(x, y, {epochs: 2, batchSize: 4});
      await handBack.addWeights(`weights of ${title}`, model, {inputs, file});
      await handBack.add(`tuned ${title}`, model, {inputs, targets});
    }
  },
);

test.skipIf(lacksKeras)('Keras opens them again, and trains on as they do here', async () => {
  expect(await handBack.faults(100)).toEqual({});
});
