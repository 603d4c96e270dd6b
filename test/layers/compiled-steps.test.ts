// A compiled step sees every change that one run call by call sees.
import * as tf from 'tenonjs';
import {expect, onTestFinished, test} from 'vitest';
import {expectClose} from '../support/closeness.js';
import {setWaves, wave} from './support.js';

class Gain extends tf.layers.Layer {
  static className = 'Gain';
  override traceable = true;
  factor = 1;
  settings = {offsets: [0, 0]};
  part = tf.layers.leakyReLU();
  penalty = tf.regularizers.l1({l1: 0.1});

  override build() {
    this.addWeight('spare', [2], 'float32', tf.initializers.ones(), this.penalty);
  }

  override call([x]: any) {
    return this.part.apply(x.mul(this.factor).add(this.settings.offsets)) as tf.Tensor;
  }
}

function parts() {
  const made = {
    l2: tf.regularizers.l2({l2: 0.1}),
    activity: tf.regularizers.l1({l1: 0.1}),
    recurrent: tf.regularizers.l2({l2: 0.1}),
    maxNorm: tf.constraints.maxNorm({maxValue: 5}),
    dropout: tf.layers.dropout({rate: 0.25, seed: 1, noiseShape: [4, 2]}),
    rescaling: tf.layers.rescaling({scale: [1, 1]}),
    norm: tf.layers.batchNormalization(),
    gain: new Gain(),
    optimizer: tf.train.momentum(0.05, 0.9),
    outside: {penalty: 0},
  };
  const rnn = tf.layers.simpleRNN({
    units: 2,
    recurrentRegularizer: made.recurrent,
    seed: 1,
    inputShape: [2, 2],
  });
  const dense = tf.layers.dense({
    units: 2,
    kernelRegularizer: made.l2,
    activityRegularizer: made.activity,
    kernelConstraint: made.maxNorm,
  });
  const model = tf.sequential({layers: [rnn, made.norm, made.dropout, made.rescaling, made.gain, dense]});
  return {...made, rnn, dense, model};
}

const CHANGES: Record<string, (made: any) => unknown> = {
  'a regularizer': ({l2}) => (l2.l2 = 3),
  "a regularizer's other term": ({l2}) => (l2.l1 = 1),
  'an activity regularizer': ({activity}) => (activity.l1 = 1),
  'an activity regularizer that is added': ({norm}) =>
    (norm.activityRegularizer = tf.regularizers.l2({l2: 1})),
  "a cell's regularizer": ({recurrent}) => (recurrent.l2 = 3),
  "a custom layer's regularizer": ({gain}) => (gain.penalty.l1 = 1),
  'a constraint': ({maxNorm}) => (maxNorm.maxValue = 0.1),
  'a dropout rate': ({dropout}) => (dropout.rate = 0.6),
  "a cell's dropout": ({rnn}) => (rnn.cell.dropout = 0.5),
  'a member of a list': ({rescaling}) => (rescaling.scale[1] = 3),
  "batch normalization's momentum": ({norm}) => (norm.momentum = 0.1),
  trainable: ({norm}) => (norm.trainable = false),
  "a custom layer's field": ({gain}) => (gain.factor = 3),
  'a value deep in a field': ({gain}) => (gain.settings.offsets[0] = 2),
  "a sublayer's option": ({gain}) => (gain.part.alpha = 2),
  'the learning rate': ({optimizer}) => (optimizer.learningRate = 0.5),
  "Nesterov's momentum": ({optimizer}) => (optimizer.useNesterov = true),
  'a loss function': ({model}) => (model.lossFunctions[0] = tf.metrics.meanAbsoluteError),
  "a model's own loss": ({model, outside}) => model.addLoss(() => tf.scalar(outside.penalty++)),
};

/** The losses and outputs of four steps, with a change after the second. */
async function results(compiles: boolean, change: (made: any) => unknown) {
  tf.env().set('COMPILE', compiles);
  onTestFinished(() => tf.env().set('COMPILE', true));
  const made = parts();
  const {model, optimizer} = made;
  setWaves(tf, model);
  model.compile({optimizer, loss: 'meanSquaredError'});
  const [x, y] = [wave(tf, [4, 2, 2]), wave(tf, [4, 2], 1)];
  const values: number[] = [];
  for (let step = 0; step < 4; step++) {
    if (step === 2) change(made);
    values.push((await model.trainOnBatch(x, y)) as number);
    for (const result of [model.evaluate(x, y), model.predict(x)])
      values.push(...(result as tf.Tensor).dataSync());
  }
  model.dispose();
  return values;
}

test.each(Object.entries(CHANGES))('a change of %s is seen', async (_, change) => {
  const eager = await results(false, change);
  expect(eager).not.toEqual(await results(false, () => undefined));
  expectClose(await results(true, change), eager, 1e-4);
});

test('randomWidth draws a width for each call of a compiled function', () => {
  const widths = (wrap: (f: any) => any) => {
    const layer = tf.layers.randomWidth({factor: 0.5, seed: 1});
    const stretch = wrap((x: tf.Tensor) => layer.apply(x));
    return Array.from({length: 6}, () => stretch(tf.ones([1, 2, 40, 1])).shape[2]);
  };
  expect(new Set(widths(tf.jit)).size).toBeGreaterThan(2);
  expect(widths(tf.jit)).toEqual(widths((f) => f));
});

test.each(['orthogonal', 'glorotNormal', 'randomUniform', 'truncatedNormal'])(
  'the initializer %s draws for each call of a compiled function',
  (name) => {
    const draw = tf.jit((x: tf.Tensor) => x.add(tf.initializers[name]({}).apply([2, 2])));
    expect(new Set([0, 1, 2, 3].map(() => `${draw(tf.zeros([2, 2])).dataSync()}`)).size).toBe(4);
  },
);
