import * as tf from 'tenonjs';
import {describe, expect, onTestFinished, test, vi} from 'vitest';
import {loadTfjs} from '../../peers/index.mjs';
import {describeBackends} from '../support/backends.js';
import {expectClose} from '../support/closeness.js';
import {artifactsOf, expectSameTensors, kernelOf, line, setWaves, wave} from './support.js';

const tfjs = await loadTfjs();
const column = (...values: number[]) => tf.tensor2d(values, [values.length, 1]);
const SGD = {optimizer: 'sgd', loss: 'meanSquaredError'};

function classifier(lib: any, outputs = 3, activation = 'softmax') {
  const model = lib.sequential({
    layers: [
      lib.layers.dense({units: 4, inputShape: [2], activation: 'tanh'}),
      lib.layers.batchNormalization(),
      lib.layers.dense({units: outputs, activation}),
    ],
  });
  setWaves(lib, model);
  return model;
}

const labels = (lib: any) => lib.tensor1d([0, 2, 1, 1, 0, 2, 2, 0, 1, 0]);
const oneHots = (lib: any) => lib.oneHot(labels(lib).toInt(), 3).toFloat();

/** Runs a program with each library, and compares the numbers and the keys of what it gives. */
async function expectAlike(program: (lib: any) => Promise<unknown>) {
  const leaves = (value: any, path = ''): [string, unknown][] =>
    value?.dataSync
      ? leaves([...value.dataSync()], path)
      : typeof value === 'object' && value
        ? Object.entries(value).flatMap(([key, member]) => leaves(member, `${path}/${key}`))
        : [[path, value]];
  const [ours, theirs] = [leaves(await program(tf)), leaves(await program(tfjs))];
  expect(ours.map(([path]) => path).join('\n')).toBe(theirs.map(([path]) => path).join('\n'));
  expectClose(
    ours.map(([, value]) => value as number),
    theirs.map(([, value]) => value as number),
    1e-4,
  );
}

describe('as in TensorFlow.js', () => {
  test.each(['fit', 'fitDataset', 'evaluateDataset', 'trainOnBatch'])('%s may start inside tidy', (method) =>
    expectAlike(async (lib) => {
      const model = line({}, lib);
      model.compile(SGD);
      const [x, y] = [wave(lib, [4, 1]), wave(lib, [4, 1], 1)];
      const data = lib.data.generator(function* () {
        yield {xs: x.clone(), ys: y.clone()};
      });
      const args = {epochs: 2, shuffle: false, validationData: [x, y], verbose: 0};
      let running: any;
      lib.tidy(
        () =>
          void (running = method.endsWith('Dataset') ? model[method](data, args) : model[method](x, y, args)),
      );
      const result = await running;
      return result.history ?? result;
    }),
  );

  test('stopTraining is undefined before the first fit', () => {
    for (const lib of [tfjs, tf]) {
      const model = line({}, lib);
      model.compile(SGD);
      expect(model.stopTraining).toBeUndefined();
    }
  });

  const LOSSES =
    'meanSquaredError meanAbsoluteError meanAbsolutePercentageError meanSquaredLogarithmicError hinge squaredHinge categoricalHinge logcosh categoricalCrossentropy sparseCategoricalCrossentropy binaryCrossentropy kullbackLeiblerDivergence poisson cosineProximity';
  test.each(LOSSES.split(' '))('the loss %s', (loss) =>
    expectAlike(async (lib) => {
      const model = classifier(lib);
      model.compile({optimizer: 'sgd', loss, metrics: ['accuracy']});
      const y = loss.startsWith('sparse') ? labels(lib) : oneHots(lib).mul(0.7).add(0.1);
      return [
        await model.trainOnBatch(wave(lib, [10, 2]), y),
        model.evaluate(wave(lib, [10, 2]), y),
        model.getWeights(),
      ];
    }),
  );

  test.each(Object.keys(tfjs.metrics))('the metric %s', (name) =>
    expectAlike(async (lib) => {
      const guesses = wave(lib, [10, 3]).abs();
      return lib.metrics[name](
        name.startsWith('sparse') ? labels(lib) : oneHots(lib),
        /precision|recall/.test(name) ? guesses.round() : guesses,
      );
    }),
  );

  test.each(Object.keys(tfjs.initializers))('the initializer %s with a seed', (name) =>
    expectAlike(async (lib) => {
      const initializer = lib.initializers[name]({seed: 3, value: 2, gain: 1.5});
      const shapes =
        name === 'identity'
          ? [[3, 3]]
          : [
              [3, 5],
              [5, 3],
              [2, 2, 3, 4],
            ];
      return [
        initializer.getClassName(),
        initializer.getConfig(),
        shapes.map((shape) => initializer.apply(shape)),
      ];
    }),
  );

  test.each(Object.keys(tfjs.constraints))('the constraint %s', (name) =>
    expectAlike(async (lib) =>
      lib.constraints[name]({maxValue: 1.2, minValue: 1.1, rate: 0.5}).apply(wave(lib, [3, 4])),
    ),
  );

  test.each(['sgd', 'adam', 'adamax', 'adagrad', 'adadelta', 'rmsprop'])(
    'the optimizer named %s',
    (optimizer) =>
      expectAlike(async (lib) => {
        const model = line({}, lib);
        model.compile({optimizer, loss: 'meanSquaredError'});
        return model.optimizer.getConfig();
      }),
  );

  test('fit with validation, class weights and callbacks', () =>
    expectAlike(async (lib) => {
      const model = classifier(lib);
      model.compile({optimizer: 'sgd', loss: 'categoricalCrossentropy', metrics: ['acc', lib.metrics.mse]});
      const calls: unknown[] = [];
      const names = [
        'onTrainBegin',
        'onEpochBegin',
        'onBatchBegin',
        'onBatchEnd',
        'onEpochEnd',
        'onTrainEnd',
      ];
      const callbacks = Object.fromEntries(
        names.map((name) => [name, (...args: unknown[]) => void calls.push(name, structuredClone(args))]),
      );
      const args = {
        epochs: 3,
        initialEpoch: 1,
        batchSize: 3,
        shuffle: false,
        verbose: 0,
        validationSplit: 0.2,
        classWeight: {0: 1, 1: 2, 2: 0.5},
        callbacks,
      };
      const {history, epoch, params} = await model.fit(wave(lib, [10, 2]), oneHots(lib), args);
      return [history, epoch, params, calls, model.getWeights()];
    }));

  test('fitDataset and evaluateDataset', () =>
    expectAlike(async (lib) => {
      const model = classifier(lib);
      model.compile({optimizer: 'sgd', loss: 'categoricalCrossentropy', metrics: ['acc']});
      const rows = (x: any) => lib.data.array(x.arraySync());
      const data = lib.data.zip({xs: rows(wave(lib, [10, 2])), ys: rows(oneHots(lib))}).batch(4);
      const whole = await model.fitDataset(data, {
        epochs: 2,
        verbose: 0,
        validationData: data,
        validationBatches: 2,
      });
      const parts = await model.fitDataset(data.repeat(), {epochs: 2, batchesPerEpoch: 2, verbose: 0});
      return [whole.history, parts.history, await model.evaluateDataset(data)];
    }));

  test('a shared layer, a nested model and several outputs', () =>
    expectAlike(async (lib) => {
      const [a, b] = ['a', 'b'].map((name) => lib.input({shape: [2], name}));
      const shared = lib.layers.dense({units: 2, name: 'shared'});
      const inner = lib.sequential({
        name: 'inner',
        layers: [lib.layers.dense({units: 1, inputShape: [2], name: 'last'})],
      });
      const sum = lib.layers.add({name: 'sum'}).apply([shared.apply(a), shared.apply(shared.apply(b))]);
      const model = lib.model({inputs: [a, b], outputs: [inner.apply(sum), sum], name: 'outer'});
      setWaves(lib, model);
      model.compile({
        optimizer: 'sgd',
        loss: {inner: 'meanAbsoluteError', sum: 'meanSquaredError'},
        metrics: {sum: 'mae'},
      });
      const {history} = await model.fit(
        {b: wave(lib, [4, 2]), a: wave(lib, [4, 2], 1)},
        [wave(lib, [4, 1]), wave(lib, [4, 2], 2)],
        {verbose: 0},
      );
      const lines: string[] = [];
      model.summary(undefined, undefined, (text: string) => lines.push(text.replace('multiple', '[null,1]')));
      return [
        history,
        model.getWeights(),
        lines,
        model.toJSON(null, false).config.layers.map(({name, inbound_nodes}: any) => [name, inbound_nodes]),
      ];
    }));

  test('a stateful LSTM carries its states through predict and fit until they are reset', () =>
    expectAlike(async (lib) => {
      const model = lib.sequential({
        layers: [lib.layers.lstm({units: 2, stateful: true, batchInputShape: [2, 3, 1]})],
      });
      setWaves(lib, model);
      model.compile(SGD);
      const x = wave(lib, [2, 3, 1]);
      const results = [
        model.predict(x),
        model.predict(x),
        model.predict(x),
        await model.trainOnBatch(x, wave(lib, [2, 2])),
        await model.trainOnBatch(x, wave(lib, [2, 2])),
      ];
      model.resetStates();
      return [results, model.predict(x), model.layers[0].states];
    }));

  test('initial states, and a frozen layer', () =>
    expectAlike(async (lib) => {
      const [steps, start] = [lib.input({shape: [3, 1]}), lib.input({shape: [2]})];
      const encoder = lib.layers.dense({units: 2});
      const model = lib.model({
        inputs: [steps, start],
        outputs: lib.layers.gru({units: 2}).apply(steps, {initialState: encoder.apply(start)}),
      });
      setWaves(lib, model);
      encoder.trainable = false;
      model.compile(SGD);
      await model.trainOnBatch([wave(lib, [2, 3, 1]), wave(lib, [2, 2])], wave(lib, [2, 2], 1));
      return model.getWeights();
    }));

  test.each([
    ['Tenon', tf, tfjs],
    ['TensorFlow.js', tfjs, tf],
  ])('training goes on in the other library from what %s saved', async (_, from: any, to: any) => {
    const model = classifier(from);
    model.compile({
      optimizer: from.train.adam(0.05, 0.9, 0.99, 1e-3),
      loss: 'categoricalCrossentropy',
      metrics: ['accuracy'],
    });
    model.setUserDefinedMetadata({classes: ['a', 'b', 'c']});
    const step = (lib: any, one: any) => one.trainOnBatch(wave(lib, [10, 2]), oneHots(lib));
    await step(from, model);
    const loaded = await to.loadLayersModel(
      to.io.fromMemory(await artifactsOf(model, {includeOptimizer: true})),
    );
    expectClose(await step(to, loaded), await step(from, model));
    expectSameTensors(loaded.getWeights(), model.getWeights());
    expect(loaded.getUserDefinedMetadata()).toEqual({classes: ['a', 'b', 'c']});
  });
});

describeBackends('training', () => {
  test('a constraint holds after each step', async () => {
    const model = line({kernelConstraint: tf.constraints.maxNorm({maxValue: 0.5})});
    model.compile(SGD);
    await model.trainOnBatch(column(1), column(9));
    expectClose(kernelOf(model), [0.5]);
    model.dispose();
  });

  test('penalties on weights and activity count in training and in evaluate', async () => {
    const model = line({
      kernelRegularizer: tf.regularizers.l2({l2: 1}),
      activityRegularizer: tf.regularizers.l1({l1: 2}),
    });
    model.compile(SGD);
    // The squared error is 2.5, the kernel's penalty 1, and the outputs' 2 × 3 over two examples.
    expect((model.evaluate(column(1, 2), column(0, 0)) as tf.Scalar).arraySync()).toBeCloseTo(6.5);
    expect(await model.trainOnBatch(column(1, 2), column(0, 0))).toBeCloseTo(6.5);
    expectClose(kernelOf(model), [1 - 0.01 * (5 + 2 + 3)]);
    model.dispose();
  });

  test('sample weights weigh examples, and steps of sequences', () => {
    const model = line({inputShape: [2, 1]});
    model.compile(SGD);
    const loss = (sampleWeight: tf.Tensor) =>
      (
        model.evaluate(
          tf.tensor([
            [[1], [2]],
            [[3], [4]],
          ]),
          tf.zeros([2, 2, 1]),
          {sampleWeight},
        ) as tf.Scalar
      ).arraySync();
    expect(loss(tf.tensor([2, 0]))).toBeCloseTo(10 / 4);
    expect(
      loss(
        tf.tensor([
          [0, 1],
          [1, 0],
        ]),
      ),
    ).toBeCloseTo(13 / 4);
    model.dispose();
  });

  test('a changed learning rate, and a changed option of a layer, take effect in a compiled step', async () => {
    const model = line();
    model.add(tf.layers.rescaling({scale: 1}));
    model.compile(SGD);
    await model.trainOnBatch(column(1), column(0));
    (model.optimizer as any).learningRate = 0.25;
    await model.trainOnBatch(column(1), column(0));
    expectClose(kernelOf(model), [0.98 / 2]);
    (model.layers[1] as any).scale = 0;
    expect(await model.trainOnBatch(column(1), column(3))).toBe(9);
    model.dispose();
  });

  test.each([undefined, 7])(
    'dropout with the seed %s draws anew at each step, and keeps the mean',
    async (seed) => {
      const model = tf.sequential({
        layers: [
          tf.layers.dropout({rate: 0.25, seed, inputShape: [4000]}),
          tf.layers.dense({units: 1, kernelInitializer: 'ones'}),
        ],
      });
      model.compile({optimizer: tf.train.sgd(0), loss: 'meanAbsoluteError'});
      const x = tf.randomUniform([1, 4000], 0.5, 1.5);
      const sums = (await model.fit(x, column(0), {epochs: 4})).history.loss as number[];
      expect(new Set(sums).size).toBe(4);
      for (const sum of sums) expect(Math.abs(sum - 4000)).toBeLessThan(300);
      model.dispose();
    },
  );

  test('each shuffled epoch takes every example once', async () => {
    const seen: number[] = [];
    const model = line();
    const loss = (y: tf.Tensor, guess: tf.Tensor) => (seen.push(...y.dataSync()), guess.sub(y).square());
    model.compile({optimizer: tf.train.sgd(0), loss});
    const rows = [...Array(30).keys()];
    await model.fit(column(...rows), column(...rows), {batchSize: 7, epochs: 2});
    expect(seen.slice(0, 30)).not.toEqual(seen.slice(30));
    for (const epoch of [seen.slice(0, 30), seen.slice(30)])
      expect(epoch.sort((a, b) => a - b)).toEqual(rows);
    model.dispose();
  });

  test('tensors and bytes stay level from epoch to epoch, and dispose frees all', async () => {
    const [x, y] = [wave(tf, [10, 2]), oneHots(tf)];
    const before = tf.memory().numTensors;
    const model = classifier(tf);
    model.compile({optimizer: 'adam', loss: 'categoricalCrossentropy', metrics: ['acc']});
    const levels: string[] = [];
    const onEpochEnd = () =>
      void levels.push(`${tf.memory().numTensors} ${tf.memory().numBytes} ${tf.memory().numDataBuffers}`);
    await model.fit(x, y, {epochs: 4, batchSize: 3, validationSplit: 0.3, callbacks: {onEpochEnd}});
    expect(new Set(levels).size).toBe(1);
    const trained = tf.memory().numTensors;
    model.predict(x).dispose();
    expect(tf.memory().numTensors).toBe(trained);
    model.dispose();
    expect(tf.memory().numTensors).toBe(before);
  });

  test('predict sees the weights that training and setWeights leave', async () => {
    const model = line();
    const predicted = () => (model.predict(column(2)) as tf.Tensor).dataSync();
    model.compile(SGD);
    expectClose(predicted(), [2]);
    await model.trainOnBatch(column(1), column(0));
    expectClose(predicted(), [1.96]);
    model.setWeights([column(5)]);
    expectClose(predicted(), [10]);
    model.dispose();
  });

  test('early stopping ends training and restores the best weights', async () => {
    const model = line();
    model.compile({optimizer: tf.train.sgd(0.25), loss: 'meanSquaredError'});
    // The kernel halves in each epoch, and passes 0.25, which suits the validation data, in the second.
    const callbacks = tf.callbacks.earlyStopping({patience: 2, restoreBestWeights: true});
    const {epoch} = await model.fit(column(1), column(0), {
      epochs: 9,
      validationData: [column(4), column(1)],
      callbacks,
    });
    expect(epoch).toEqual([0, 1, 2, 3]);
    expectClose(kernelOf(model), [0.25]);
    model.dispose();
  });

  test('a model that is frozen inside another still trains by itself, as in a GAN', async () => {
    const [critic, maker] = [line(), line()];
    critic.compile(SGD);
    critic.trainable = false;
    const both = tf.sequential({layers: [maker, critic]});
    both.compile(SGD);
    await both.trainOnBatch(column(1), column(0));
    expectClose([...kernelOf(maker), ...kernelOf(critic)], [0.98, 1]);
    await critic.trainOnBatch(column(1), column(0));
    await both.trainOnBatch(column(0), column(0));
    expectClose(kernelOf(critic), [0.98]);
    for (const model of [both, critic, maker]) model.dispose();
  });

  test('a frozen batch normalization keeps its statistics', async () => {
    const model = classifier(tf);
    model.layers[1].trainable = false;
    const before = model.layers[1].getWeights().map((weight: tf.Tensor) => weight.clone());
    model.compile(SGD);
    await model.trainOnBatch(wave(tf, [10, 2]), oneHots(tf));
    expectSameTensors(model.layers[1].getWeights(), before, 0);
    model.dispose();
  });

  test("a class's logs hold scalars, and an error in it ends fit without a leak", async () => {
    const model = line();
    model.compile(SGD);
    const [x, y] = [column(1, 2), column(0, 0)];
    const seen = vi.fn();
    class Failing extends tf.Callback {
      override async onBatchEnd(_: number, logs: any) {
        seen(logs.loss.arraySync(), logs.loss + 1);
        throw new Error('enough');
      }
    }
    await model.fit(x, y, {stepsPerEpoch: 1, epochs: 0});
    const before = tf.memory().numTensors;
    await expect(model.fit(x, y, {callbacks: [new Failing()]})).rejects.toThrow('enough');
    expect(seen).toHaveBeenCalledWith(2.5, 3.5);
    expect(tf.memory().numTensors).toBe(before);
    await model.fit(x, y);
    model.dispose();
  });
});

test('outside a terminal each epoch is logged where `verbose` asks for it', async () => {
  const log = vi.spyOn(console, 'log').mockReturnValue();
  const {isTTY} = process.stderr;
  onTestFinished(() => void (log.mockRestore(), Object.assign(process.stderr, {isTTY})));
  process.stderr.isTTY = false;
  const model = line();
  model.compile(SGD);
  for (const verbose of [1, 0, undefined]) await model.fit(column(1), column(0), {epochs: 2, verbose});
  expect(log.mock.calls.join('\n')).toMatch(
    /^Epoch 1 \/ 2\n\d+ms \d+us\/step - loss=1.000\nEpoch 2 \/ 2\n.*loss=0.9604$/,
  );
});

test('the progress bar shows in a terminal, and only there', async () => {
  const write = vi.spyOn(process.stderr, 'write').mockReturnValue(true);
  const shown = async (isTTY: boolean, verbose?: number) => {
    const model = line();
    model.compile(SGD);
    Object.assign(process.stderr, {isTTY}).write.mockClear();
    await model.fit(column(1, 2), column(0, 0), {batchSize: 1, shuffle: false, verbose});
    return write.mock.calls.join('');
  };
  try {
    expect(await shown(true)).toMatch(/Epoch 1\/1 \[.*\] 0\/2.*Epoch 1\/1 [\d.]+s loss=2\.421\n/s);
    expect(await shown(true, 0)).toBe('');
    expect(await shown(false)).toBe('');
  } finally {
    write.mockRestore();
  }
});
