// A library that inlines TensorFlow.js, as danfojs does, hands out tensors of another engine.
import * as tf from 'tenonjs';
import {beforeAll, expect, it} from 'vitest';
import {loadTfjs} from '../../peers/index.mjs';
import {artifacts, floats, node, placeholder} from '../graph/build.js';
import {describeBackends} from '../support/backends.js';

let tfjs;
beforeAll(async () => void (tfjs = await loadTfjs('cpu')));

/** The values of what a call gives. It may leave no other tensor behind, in either engine. */
async function valuesOf(call: () => unknown) {
  const count = () => [tf.memory().numTensors, tfjs.memory().numTensors];
  const before = count();
  const result = (await call()) as tf.Tensor;
  expect(result).toBeInstanceOf(tf.Tensor);
  const values = result.arraySync();
  result.dispose();
  expect(count()).toEqual(before);
  return values;
}

function doubling() {
  const dense = tf.layers.dense({units: 1, inputShape: [1], useBias: false, weights: [tf.tensor([[2]])]});
  const model = tf.sequential({layers: [dense]});
  model.compile({optimizer: tf.train.sgd(0.1), loss: 'meanSquaredError'});
  return model;
}

describeBackends("another engine's tensors", () => {
  it('go into ops with their dtypes', async () => {
    const [x, mask] = [tfjs.tensor([1, 2]), tfjs.tensor([true, false])];
    const [words, large] = [tfjs.tensor(['é']), tfjs.tensor([2 ** 24 + 1], [1], 'int32')];
    const complex = tfjs.complex([3], [4]);
    expect(await valuesOf(() => tf.add(x, 1))).toEqual([2, 3]);
    expect(await valuesOf(() => tf.concat([words, words]))).toEqual(['é', 'é']);
    expect(await valuesOf(() => tf.abs(complex))).toEqual([5]);
    expect(await valuesOf(() => tf.equal(large, 2 ** 24))).toEqual([0]);
    expect(await valuesOf(() => tf.booleanMaskAsync(x, mask))).toEqual([1]);
    expect(await valuesOf(() => tf.grad((own) => own.square())(x))).toEqual([2, 4]);
    expect(await valuesOf(() => tf.variable(x))).toEqual([1, 2]);
    const variable = tf.variable(tf.zeros([2]));
    expect(await valuesOf(() => (variable.assign(x), variable.clone()))).toEqual([1, 2]);
    tf.dispose([x]);
    expect(() => tf.add(x, 1)).toThrow('disposed');
  });

  it('go into layers models', async () => {
    const model = doubling();
    const [x, y] = [tfjs.tensor([[1], [2]]), tfjs.tensor([[3], [6]])];
    expect(await valuesOf(() => model.predict(x))).toEqual([[2], [4]]);
    expect(await valuesOf(() => model.layers[0].apply(x))).toEqual([[2], [4]]);
    expect(await valuesOf(() => model.evaluate(x, y))).toBe(2.5);
    const sampleWeight = tfjs.ones([2]);
    const {history} = await model.fit(x, y, {sampleWeight, validationData: [x, y], verbose: 0});
    // The gradient is -5, so the weight becomes 2.5.
    expect(history).toEqual({loss: [2.5], val_loss: [0.625]});
    const rows = tf.data.array([{xs: tfjs.tensor([2]), ys: tfjs.tensor([6])}]).batch(1);
    expect(await valuesOf(() => model.evaluateDataset(rows, {}))).toBe(1);
    model.setWeights([tfjs.tensor([[7]])]);
    expect(await valuesOf(() => model.predict(x))).toEqual([[7], [14]]);
    model.dispose();
  });

  it('go into graph models', async () => {
    const model = tf.loadGraphModelSync(
      artifacts([placeholder('x'), node('y', 'Mul', ['x', 'two'])], {two: floats(2)}),
    );
    const x = tfjs.tensor([1, 2]);
    for (const inputs of [x, [x], {x}]) {
      expect(await valuesOf(() => model.predict(inputs))).toEqual([2, 4]);
      expect(await valuesOf(() => model.executeAsync(inputs))).toEqual([2, 4]);
    }
    model.dispose();
  });
});
