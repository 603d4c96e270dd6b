import * as tf from 'tenonjs';
import {afterEach, describe, expect, test} from 'vitest';
import {loadTfjs} from '../../peers/index.mjs';
import {disagreement, fileHandler, MODELS, outputsOf, photoInputs} from './catalogue.mjs';

/** Those that the cpu backend runs in well under a second. */
const SMALL = [
  'age',
  'antispoof',
  'blazeface-front',
  'emotion',
  'facemesh',
  'gender',
  'iris',
  'liveness',
  'meet',
];

async function expectedOutputs(entry) {
  const tfjs = await loadTfjs(entry.reference ?? 'wasm');
  const model = await tfjs.loadGraphModel(fileHandler(entry));
  const inputs = photoInputs(tfjs, entry);
  const outputs = await outputsOf(model, inputs, entry.async);
  model.dispose();
  tfjs.dispose(inputs);
  return {outputs, inputNodes: model.inputNodes, outputNodes: model.outputNodes};
}

function counts() {
  const {numTensors, numDataBuffers} = tf.memory();
  return {numTensors, numDataBuffers};
}

afterEach(() => tf.env().set('COMPILE', true));

describe.each(MODELS)('$name', (entry) => {
  let expected;

  test.each(SMALL.includes(entry.name) ? ['wasm', 'cpu'] : ['wasm'])(
    'agrees with TensorFlow.js on %s, interpreted and compiled, and leaks nothing',
    async (backend) => {
      expected ??= await expectedOutputs(entry);
      await tf.setBackend(backend);
      const before = counts();
      const model = await tf.loadGraphModel(entry.path);
      expect([model.inputNodes, model.outputNodes]).toEqual([expected.inputNodes, expected.outputNodes]);
      const inputs = photoInputs(tf, entry);
      const loaded = counts().numTensors;
      tf.env().set('COMPILE_AFTER_RUNS', 0);
      for (const isCompiled of [false, true]) {
        tf.env().set('COMPILE', isCompiled);
        expect(
          disagreement(entry, await outputsOf(model, inputs), expected.outputs),
          `COMPILE=${isCompiled}`,
        ).toBeUndefined();
        expect(counts().numTensors).toBe(loaded);
      }
      model.dispose();
      tf.dispose(inputs);
      expect(counts()).toEqual(before);
    },
  );
});

test.each(['blazeface-front', 'movenet-lightning'])(
  '%s holds no more after 100 runs than after one',
  async (name) => {
    await tf.setBackend('wasm');
    const entry = MODELS.find((each) => each.name === name);
    const model = await tf.loadGraphModel(entry.path);
    const inputs = photoInputs(tf, entry);
    tf.dispose(model.predict(inputs));
    const before = tf.memory();
    for (let run = 0; run < 100; run++) tf.dispose(model.predict(inputs));
    expect(tf.memory()).toEqual(before);
    model.dispose();
    tf.dispose(inputs);
  },
);
