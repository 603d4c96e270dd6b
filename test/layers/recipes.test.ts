// Callbacks, schedules, metrics and the layers that adapt. test/keras/ compares their values with Keras's.
import {mkdtempSync, readdirSync, rmSync} from 'node:fs';
import {tmpdir} from 'node:os';
import {join} from 'node:path';
import * as tf from 'tenonjs';
import {expect, onTestFinished, test} from 'vitest';
import {describeBackends} from '../support/backends.js';
import {expectClose} from '../support/closeness.js';
import {artifactsOf, kernelOf, line, setWaves, wave} from './support.js';

/** Trains for an epoch for each loss, which the callbacks are told in place of the true one. */
async function withLosses(model: tf.LayersModel, losses: number[], callback: any) {
  const replace = {onEpochEnd: (epoch: number, logs: any) => void (logs.val_loss = losses[epoch])};
  return (
    await model.fit(tf.ones([1, 1]), tf.zeros([1, 1]), {
      epochs: losses.length,
      callbacks: [replace, callback],
    })
  ).history;
}

test('the rate falls on a plateau, waits out its cooldown, and stops at its least', async () => {
  const model = line();
  model.compile({optimizer: tf.train.sgd(0.125), loss: 'mse'});
  const callback = tf.callbacks.reduceLROnPlateau({factor: 0.5, patience: 2, cooldown: 2, minLr: 0.04});
  const history = await withLosses(model, [3, 2, 2, 2, 2, 2, 2, 2, 2, 2, 2], callback);
  expect(history.learning_rate).toEqual([
    0.125, 0.125, 0.125, 0.125, 0.0625, 0.0625, 0.0625, 0.04, 0.04, 0.04, 0.04,
  ]);
  expect(kernelOf(model)[0]).toBeCloseTo(
    (history.learning_rate as number[]).reduce((weight, rate) => weight * (1 - 2 * rate), 1),
    6,
  );
});

test('checkpoints are saved after the best epochs, under their numbers, with the optimizer', async () => {
  const folder = mkdtempSync(join(tmpdir(), 'tenon-checkpoints-'));
  onTestFinished(() => rmSync(folder, {recursive: true}));
  const model = line();
  model.compile({optimizer: 'adamw', loss: 'mse'});
  await withLosses(
    model,
    [3, 4, 1.5, 2],
    tf.callbacks.modelCheckpoint({
      filepath: join(folder, '{epoch:02d}-{val_loss:.2f}.keras'),
      saveBestOnly: true,
    }),
  );
  expect(readdirSync(folder)).toEqual(['01-3.00.keras', '03-1.50.keras']);
  expect((await tf.loadLayersModel(join(folder, '03-1.50.keras'))).optimizer.iterations).toBe(3);
});

test('a warm-up rises to any schedule, which a saved model keeps', async () => {
  const learningRate = tf.train.piecewiseConstantDecay({boundaries: [0], values: [0.5, 0.25]});
  const model = line();
  const optimizer = tf.train.sgd(tf.train.warmUp({learningRate, warmupSteps: 2}));
  model.compile({optimizer, loss: 'mse'});
  const rates = [];
  await withLosses(model, [0, 0, 0, 0], {onEpochBegin: () => rates.push(optimizer.learningRate)});
  expect(rates).toEqual([0, 0.25, 0.5, 0.25]);
  const again = await tf.loadLayersModel(
    tf.io.fromMemory(await artifactsOf(model, {includeOptimizer: true})),
  );
  expect((again.optimizer as any).learningRate).toBe(0.25);
  expect(() => (optimizer.learningRate = 1)).toThrow(/follows a schedule/);
});

test('weights decay unless their names are excluded, and clipping may be set later', async () => {
  const model = tf.sequential({
    layers: [
      tf.layers.dense({units: 1, inputShape: [1], kernelInitializer: 'ones', biasInitializer: 'ones'}),
    ],
  });
  const optimizer = tf.train.sgd(0.5).configure({weightDecay: 0.5, excludeFromWeightDecay: ['bias']});
  model.compile({optimizer, loss: 'mse'});
  await model.trainOnBatch(tf.zeros([1, 1]), tf.ones([1, 1]));
  expect(model.getWeights().map((weight) => weight.dataSync()[0])).toEqual([0.75, 1]);
  optimizer.configure({weightDecay: 0, clipValue: 0.25});
  await model.trainOnBatch(tf.zeros([1, 1]), tf.zeros([1, 1]));
  expect(model.getWeights().map((weight) => weight.dataSync()[0])).toEqual([0.75, 0.875]);
});

describeBackends('metrics over an epoch', () => {
  test.each([1, 2, 3])('are those of all examples, whatever the batches (seed %i)', async (seed) => {
    const scores = tf.randomUniform([37, 1], 0, 1, 'float32', seed);
    const flags = scores
      .add(tf.randomNormal([37, 1], 0, 0.4, 'float32', seed))
      .greater(0.5)
      .cast('float32');
    const [p, y] = [scores, flags].map((tensor) => [...tensor.dataSync()]);
    const [positives, negatives] = [1, 0].map((flag) => p.filter((_, at) => y[at] === flag));
    const hits = positives.filter((score) => score > 0.5).length;
    const expected = [
      positives.flatMap((high) => negatives.filter((low) => low < high)).length /
        (positives.length * negatives.length),
      hits / p.filter((score) => score > 0.5).length,
      hits / positives.length,
      Math.sqrt(p.reduce((sum, score, at) => sum + (score - y[at]) ** 2, 0) / 37),
    ];
    const model = line();
    model.compile({
      optimizer: tf.train.sgd(0),
      loss: 'mse',
      metrics: [tf.metric('auc', {numThresholds: 20000}), 'precision', 'recall', 'rmse'],
    });
    const {history} = await model.fit(scores, flags, {batchSize: 3 + seed, validationData: [scores, flags]});
    for (const prefix of ['', 'val_'])
      expectClose(
        ['auc', 'precision', 'recall', 'rmse'].map((name) => history[prefix + name][0] as number),
        expected,
      );
    expectClose(
      (model.evaluate(scores, flags, {batchSize: 5}) as tf.Scalar[])
        .map((value) => value.dataSync()[0])
        .slice(1),
      expected,
    );
  });
});

test('a step with text, augmentation, clipping, a schedule and AUC is traced once, and leaks nothing', async () => {
  const texts = tf.tensor([['good film'], ['bad film'], ['good good'], ['so bad']]);
  const words = tf.layers.textVectorization({outputSequenceLength: 4});
  words.adapt(texts);
  let traces = 0;
  const counting = Object.assign((x: tf.Tensor) => (traces++, x.reshape([-1, 4, 1, 3])), {traceable: true});
  const model = tf.sequential({
    layers: [
      tf.layers.inputLayer({inputShape: [1], dtype: 'string'}),
      words,
      tf.layers.embedding({inputDim: words.vocabularySize(), outputDim: 3, keras: 3}),
      tf.layers.lambda({function: counting}),
      tf.layers.randomZoom({heightFactor: 0.1}),
      tf.layers.randomCrop({height: 3, width: 1}),
      tf.layers.randomErasing({factor: 0.1, fillValue: 0}),
      tf.layers.flatten(),
      tf.layers.dense({units: 1, activation: 'sigmoid'}),
    ],
  });
  setWaves(tf, model);
  const optimizer = tf.train.adamw(
    tf.train.exponentialDecay({initialLearningRate: 0.1, decaySteps: 50, decayRate: 0.5}),
  );
  model.compile({
    optimizer: optimizer.configure({globalClipNorm: 1}),
    loss: 'binaryFocalCrossentropy',
    metrics: ['auc'],
  });
  const y = tf.tensor([1, 0, 1, 0]);
  await model.fit(texts, y);
  const [before, traced] = [tf.memory().numTensors, traces];
  await model.fit(texts, y, {epochs: 80});
  expect([tf.memory().numTensors, traces]).toEqual([before, traced]);
  expect([...(model.predict(texts) as tf.Tensor).round().dataSync()]).toEqual([1, 0, 1, 0]);
});

test('a layer adapts to a dataset as to all its batches at once', async () => {
  const all = wave(tf, [10, 2]).mul(3).add(100);
  for (const make of [
    () => tf.layers.normalization(),
    () => tf.layers.discretization({numBins: 3}),
    () => tf.layers.integerLookup(),
  ]) {
    const [whole, batched] = [make(), make()];
    whole.adapt(all);
    await batched.adapt(tf.data.array(all.arraySync()).batch(3));
    expectClose(
      (batched.apply(all) as tf.Tensor).dataSync(),
      (whole.apply(all) as tf.Tensor).dataSync(),
      1e-4,
    );
  }
});

test.each([
  [() => tf.layers.stringLookup().apply(tf.tensor(['a'])), /no vocabulary.*adapt/],
  [() => tf.layers.stringLookup({vocabulary: ['a', 'a']}), /"a" twice/],
  [
    () => tf.layers.stringLookup({vocabulary: ['a'], numOovIndices: 0}).apply(tf.tensor(['b'])),
    /"b" is not in its vocabulary/,
  ],
  [() => tf.layers.integerLookup({vocabulary: [2 ** 40]}), /fit in 32 bits/],
  [() => tf.layers.textVectorization().adapt([]), /no data to adapt to/],
  [
    () => tf.layers.textVectorization({vocabulary: ['a']}).apply(tf.tensor([['a', 'b']])),
    /alone on the last axis/,
  ],
  [() => tf.layers.discretization({binBoundaries: [2, 1]}).apply(tf.ones([1])), /must rise/],
  [() => tf.layers.randomRotation(), /'factor' must be a number/],
  [() => tf.layers.randomFlip({factor: 1} as any), /no option 'factor'/],
  [() => tf.loss('mse', {labelSmoothing: 0.1}), /no option 'labelSmoothing'/],
  [() => tf.metric('auc', {curve: 'x' as any}), /'curve' must be/],
  [() => tf.train.cosineDecay({initialLearningRate: 1} as any), /'decaySteps' must be a number above 0/],
  [() => tf.train.sgd(1).configure({clipnorm: 1} as any), /no option 'clipnorm'/],
])('a mistake is named: %s', (action, message) => {
  expect(action).toThrow(message);
});
