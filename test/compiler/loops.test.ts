import * as tf from 'tenonjs';
import {afterEach, expect, test} from 'vitest';
import {observePrograms} from '../../src/compiler/compile.js';
import {describeBackends} from '../support/backends.js';
import {expectClose} from '../support/closeness.js';

const {layers} = tf;

/** A cell of the user's, with a constant, a count of steps and an output that is not its state. */
class Leaky extends layers.RNNCell {
  static className = 'Leaky';
  stateSize = 3;
  traceable = true;
  kernel;

  build(shape) {
    this.kernel = this.addWeight(
      'kernel',
      [shape.at(-1), 3],
      'float32',
      tf.initializers.randomNormal({seed: 1}),
    );
  }

  call([x, state]) {
    const next = tf.add(tf.mul(state, 0.5), tf.matMul(x, this.kernel.read()));
    return [tf.tanh(next), next];
  }
}

const masked = (layer) => [layers.masking({}), layer];
const STACKS = {
  'an LSTM': () => [layers.lstm({units: 5})],
  'a GRU with sequences': () => [layers.gru({units: 4, returnSequences: true})],
  'a GRU that resets after': () => [layers.gru({units: 4, resetAfter: true, goBackwards: true})],
  'a simple layer on a dense one': () => [
    layers.dense({units: 2}),
    layers.simpleRNN({units: 3, returnSequences: true}),
  ],
  'two LSTMs': () => [layers.lstm({units: 3, returnSequences: true}), layers.lstm({units: 40})],
  'a mask': () => masked(layers.lstm({units: 3, returnSequences: true})),
  'a mask and zeros': () => masked(layers.gru({units: 3, returnSequences: true, zeroOutputForMask: true})),
  'both directions': () =>
    masked(layers.bidirectional({layer: layers.lstm({units: 3, returnSequences: true})})),
  'stacked cells': () => [layers.rnn({cell: [layers.gruCell({units: 4}), layers.lstmCell({units: 2})]})],
  'a frozen layer': () => [layers.dense({units: 2}), layers.lstm({units: 3, trainable: false})],
  'a convolutional cell': () => [
    layers.reshape({targetShape: [-1, 2, 2, 1]}),
    layers.convLstm2d({filters: 2, kernelSize: 2, padding: 'same'}),
  ],
  "a user's cell": () => [layers.rnn({cell: new Leaky({}), returnSequences: true})],
};

function build(stack: tf.layers.Layer[], length: number) {
  return tf.sequential({layers: [layers.inputLayer({inputShape: [length, 4]}), ...stack]});
}

/** Sequences of which some steps are all zeros. */
function sequences(length: number, seed: number) {
  const isKept = tf.randomUniform([3, length, 1], 0, 1, 'float32', seed).greater(0.3);
  return tf.randomNormal([3, length, 4], 0, 1, 'float32', seed).mul(isKept);
}

/** The output, and the gradients for the weights and the input. */
function differentiate(model: tf.LayersModel, x: tf.Tensor) {
  const loss = (input) => (model.apply(input, {training: true}) as tf.Tensor).sin().sum() as tf.Scalar;
  const variables = model.trainableWeights.map((weight) => weight.read() as tf.Variable);
  return [
    model.apply(x) as tf.Tensor,
    ...Object.values(tf.variableGrads(() => loss(x), variables).grads),
    tf.grad(loss)(x),
  ];
}

function watchPrograms() {
  const programs = [];
  observePrograms({onProgram: (program) => programs.push(program)});
  return programs;
}

const loopsIn = ({calls}) => calls.filter(({loop}) => loop).length;

afterEach(() => observePrograms());

describeBackends('a compiled recurrent layer', () => {
  test.each(Object.entries(STACKS))('gives the values and gradients of eager steps: %s', (_, stack) => {
    const programs = watchPrograms();
    const before = tf.memory();
    for (const length of [4, 7]) {
      const model = build(stack(), length);
      const jitted = tf.jit((x: tf.Tensor) => differentiate(model, x));
      for (const seed of [1, 2])
        tf.tidy(() => {
          const x = sequences(length, seed);
          const actual = [...jitted(x), model.predict(x) as tf.Tensor];
          const expected = differentiate(model, x);
          [...expected, expected[0]].forEach((y, at) =>
            expectClose(actual[at].dataSync(), y.dataSync(), 2e-5),
          );
        });
      jitted.dispose();
      model.dispose();
    }
    expect(programs.map(loopsIn).filter(Boolean)).toHaveLength(4);
    expect(programs[2].calls.length, 'calls for a longer sequence').toBe(programs[0].calls.length);
    expect(tf.memory()).toEqual(before);
  });

  test('draws one mask of dropout for all steps, and a new one in each run', async () => {
    const train = async (isCompiled: boolean) => {
      tf.env().set('COMPILE', isCompiled);
      const kernelInitializer = tf.initializers.randomNormal({seed: 3});
      const options = {
        dropout: 0.4,
        recurrentDropout: 0.4,
        seed: 5,
        kernelInitializer,
        recurrentInitializer: kernelInitializer,
      };
      const model = build([layers.lstm({units: 3, ...options})], 5);
      model.compile({optimizer: 'sgd', loss: 'meanSquaredError'});
      const [x, y] = [tf.tidy(() => sequences(5, 1)), tf.ones([3, 3])];
      const {history} = await model.fit(x, y, {epochs: 4, shuffle: false, verbose: 0});
      tf.dispose([x, y]);
      model.dispose();
      return history.loss as number[];
    };
    const eager = await train(false);
    const programs = watchPrograms();
    expectClose(await train(true), eager, 1e-6);
    expect(programs.map(loopsIn)).toEqual([2]);
  });

  test('takes its steps one by one for a second derivative, or when asked to', () => {
    const programs = watchPrograms();
    const [model, unrolled] = [false, true].map((unroll) => build([layers.simpleRNN({units: 2, unroll})], 3));
    const slope = tf.grad((x) => (model.apply(x) as tf.Tensor).sum());
    const curve = tf.grad((x) => slope(x).square().sum());
    const jitted = tf.jit((x: tf.Tensor) => curve(x));
    tf.tidy(() => {
      const x = sequences(3, 1);
      expectClose(jitted(x).dataSync(), curve(x).dataSync());
      unrolled.predict(x);
    });
    expect(programs.map(loopsIn)).toEqual([0, 0]);
    for (const each of [jitted, model, unrolled]) each.dispose();
  });
});
