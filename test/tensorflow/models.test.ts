import * as tf from 'tenonjs/node';
import {describe, expect, test} from 'vitest';
import {disagreement, MODELS, outputsOf, photoInputs} from '../models/catalogue.mjs';
import {noLibrary} from './library.js';

async function outputsOn(backend: string, entry) {
  expect(await tf.setBackend(backend)).toBe(true);
  const model = await tf.loadGraphModel(entry.path);
  const inputs = photoInputs(tf, entry);
  const outputs = await outputsOf(model, inputs);
  model.dispose();
  tf.dispose(inputs);
  return outputs;
}

describe.skipIf(noLibrary)('on the native backend', () => {
  test.each(MODELS.filter(({benchmark}) => benchmark || process.env.TENON_LONG_TESTS))(
    '$name agrees with wasm',
    async (entry) => {
      expect(
        disagreement(entry, await outputsOn('tensorflow', entry), await outputsOn('wasm', entry)),
      ).toBeUndefined();
      expect(tf.memory()).toMatchObject({numTensors: 0, numDataBuffers: 0});
    },
  );
});
