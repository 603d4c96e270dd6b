import * as tf from 'tenonjs';
import {afterEach, beforeAll, expect, test} from 'vitest';
import {moduleCount} from '../../src/backends/wasm/runtime/module.js';
import {observePrograms} from '../../src/compiler/compile.js';
import {artifacts, floats, node, placeholder} from '../graph/build.js';
import {disagreement, fileHandler, MODELS, outputsOf, photoInputs} from '../models/catalogue.mjs';
import {expectClose} from '../support/closeness.js';

beforeAll(() => tf.setBackend('wasm'));
afterEach(() => observePrograms());

const pair = () =>
  tf.loadGraphModelSync(
    artifacts(
      [
        placeholder('a', 'float32', [-1, 2]),
        placeholder('b', 'float32', [-1, -1]),
        node('c', 'Mul', ['a', 'w']),
        node('d', 'Add', ['c', 'b']),
      ],
      {w: floats([2, 3])},
    ),
  );

/** What an action has compiled and run. */
function watch(action: () => tf.TensorContainer) {
  const [seen, modules] = [{programs: 0, runs: 0}, moduleCount()];
  observePrograms({onProgram: () => seen.programs++, onRun: () => seen.runs++});
  tf.tidy(() => void action());
  return {...seen, modules: moduleCount() - modules};
}

test.each(['blazeface', 'movenet-lightning'])(
  '%s is warmed while other code traces, tidies and differentiates',
  async (name) => {
    const entry = MODELS.find((each) => each.name === name);
    const inputs = photoInputs(tf, entry);
    const cold = await tf.loadGraphModel(fileHandler(entry));
    const expected = await outputsOf(cold, inputs);
    cold.dispose();
    const before = tf.memory().numTensors;
    const model = await tf.loadGraphModel(fileHandler(entry));
    const slope = tf.jit(tf.grad((x) => x.square()));
    const [slopes, kept] = [[], []];
    const timer = setInterval(() => {
      slopes.push(tf.tidy(() => slope(tf.scalar(slopes.length)).arraySync()));
      kept.push(tf.scalar(1));
    });
    await model.warmUp().finally(() => clearInterval(timer));
    expect(slopes.length).toBeGreaterThan(3);
    expect(slopes).toEqual(slopes.map((_, at) => 2 * at));
    expect(kept.filter(({isDisposed}) => isDisposed)).toEqual([]);
    expect(watch(() => model.execute(inputs))).toMatchObject({programs: 0, modules: 0});
    expect(disagreement(entry, await outputsOf(model, inputs), expected)).toBeUndefined();
    [model, slope, ...kept].forEach((each) => each.dispose());
    expect(tf.memory().numTensors).toBe(before);
  },
);

test.each([
  [
    [
      [3, 2],
      [3, 1],
    ],
  ],
  [{a: [3, 2], 'b:0': [3, 1]}],
])('the shapes %j are compiled for', async (shapes: any) => {
  const model = pair();
  await model.warmUp(shapes);
  const inputs = [tf.ones([3, 2]), tf.ones([3, 1])];
  expect(watch(() => model.execute(inputs))).toEqual({programs: 0, runs: 1, modules: 0});
  expect((model.execute(inputs) as tf.Tensor).arraySync()[2]).toEqual([3, 4]);
});

test.each([
  [undefined, "the input 'b' has free lengths"],
  [[1, 2], 'a shape for each of the inputs a, b'],
  [{e: [1]}, "no input or node 'e'"],
  [{a: [1, 3], b: [1, 1]}, "the input 'a' must have the shape"],
])('the shapes %j are refused, and nothing is lost', async (shapes: any, message) => {
  const model = pair();
  const before = tf.memory().numTensors;
  await expect(model.warmUp(shapes)).rejects.toThrow(message);
  expect(tf.memory().numTensors).toBe(before);
  await model.warmUp({b: [1, 1]});
});

test('a model may be disposed, or warmed twice, at any point of a warm-up', async () => {
  const entry = MODELS.find(({name}) => name === 'emotion');
  for (const turns of [0, 1, 2, 3, 5, 8, 13, 21]) {
    const before = tf.memory();
    const model = await tf.loadGraphModel(fileHandler(entry));
    const both = Promise.allSettled([model.warmUp(), model.warmUp()]);
    for (let turn = 0; turn < turns; turn++) await new Promise(setImmediate);
    model.dispose();
    for (const {reason} of (await both) as any[])
      if (reason) expect(reason.message).toMatch(/^warmUp: .*disposed/);
    expect(tf.memory()).toMatchObject({numTensors: before.numTensors, numDataBuffers: before.numDataBuffers});
  }
});

test('a layers model keeps its states, and sees weights that are set during and after it', async () => {
  const make = () =>
    tf.sequential({
      layers: [
        tf.layers.lstm({units: 3, stateful: true, batchInputShape: [2, 4, 5], biasInitializer: 'ones'}),
        tf.layers.dense({units: 2}),
      ],
    });
  const [model, twin] = [make(), make()];
  const x = tf.randomNormal([2, 4, 5], 0, 1, 'float32', 1);
  const step = (each) => each.predict(x).dataSync();
  twin.setWeights(model.getWeights());
  expectClose(step(model), step(twin));
  const warming = model.warmUp();
  const change = (value: number) =>
    [model, twin].forEach(({layers}) => layers[1].setWeights([tf.fill([3, 2], value), tf.ones([2])]));
  change(2);
  await warming;
  expectClose(step(model), step(twin));
  change(3);
  expectClose(step(model), step(twin));
});

test('a model with states may predict during its warm-up', async () => {
  const ones = {kernelInitializer: 'ones', recurrentInitializer: 'ones', activation: 'linear'} as const;
  const model = tf.sequential({
    layers: [
      tf.layers.simpleRNN({
        units: 1,
        stateful: true,
        batchInputShape: [1, 1, 1],
        biasInitializer: 'ones',
        ...ones,
      }),
    ],
  });
  const step = () => (model.predict(tf.ones([1, 1, 1])) as tf.Tensor).dataSync()[0];
  const [warming, sums] = [model.warmUp(), []];
  while (sums.push(step()) < 4) await new Promise(setImmediate);
  await warming;
  expect([...sums, step()]).toEqual([2, 4, 6, 8, 10]);
});

test('named inputs take the warm program in any order', async () => {
  const model = pair();
  await model.warmUp({b: [1, 1]});
  expect(watch(() => model.execute({b: tf.ones([1, 1]), a: tf.ones([1, 2])}))).toMatchObject({
    programs: 0,
    runs: 1,
  });
});
