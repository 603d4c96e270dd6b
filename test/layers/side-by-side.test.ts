// Every layer beside TensorFlow.js's, with the same weights.
import * as tf from 'tenonjs';
import {describe, expect, test, vi} from 'vitest';
import {loadTfjs} from '../../peers/index.mjs';
import {LAYER_CASES, type LayerCase} from './layer-cases.js';
import {artifactsOf, expectSameTensors, setWaves, wave} from './support.js';

const tfjs = await loadTfjs();
const BATCH = 3;

/** A large epsilon keeps rounding errors in gradients near zero from deciding the direction of a step. */
const OPTIMIZERS: [string, ...unknown[]][] = [
  ['sgd', 0.02],
  ['momentum', 0.01, 0.9, true],
  ['adagrad', 0.1],
  ['adadelta', 0.1, 0.9, 1e-3],
  ['adam', 0.05, 0.9, 0.99, 1e-3],
  ['adamax', 0.05, 0.9, 0.99, 1e-3, 0.1],
  ['rmsprop', 0.05, 0.9, 0.5, 1e-3],
];

/** A model of the layer, after weights that show the gradient of its inputs. */
function build(lib: any, {layer: kind, args, shapes, tokens, masked}: LayerCase) {
  const layer = lib.layers[kind](typeof args === 'function' ? args(lib) : {...args});
  const inputs = shapes.map((shape) => lib.input({shape}));
  const fed = inputs.map((input) => {
    if (tokens) return input;
    return lib.layers
      .dense({units: input.shape.at(-1)})
      .apply(masked ? lib.layers.masking().apply(input) : input);
  });
  const model = lib.model({inputs, outputs: layer.apply(fed.length > 1 ? fed : fed[0])});
  setWaves(lib, model);
  return {layer, model};
}

function inputsOf(lib: any, {shapes, tokens, masked}: LayerCase) {
  return shapes.map((shape, index) => {
    const x = wave(lib, [BATCH, ...shape], 10 + index);
    if (tokens) return x.abs().mul(tokens).floor();
    return masked ? x.mul(wave(lib, [BATCH, shape[0], 1]).greater(-0.3)) : x;
  });
}

function describeWeights(layer: any) {
  return layer.weights.map(({name, originalName, shape, trainable, dtype}: any) => ({
    name,
    originalName,
    shape,
    trainable,
    dtype,
  }));
}

const FIELDS =
  'name units filters kernelSize strides poolSize rate axis batchInputShape dtype trainable stateful returnSequences built'.split(
    ' ',
  );

// All are made before any is loaded, so that both libraries count their automatic names in step.
const pairs = LAYER_CASES.map((one, index) => ({
  ...one,
  // The first case of each layer meets every optimizer, and the others take turns.
  optimizers:
    LAYER_CASES[index - 1]?.layer === one.layer ? [OPTIMIZERS[index % OPTIMIZERS.length]] : OPTIMIZERS,
  title: `${one.layer} ${typeof one.args === 'function' ? one.args.toString().replace(/\s+/g, ' ').slice(9, 80) : JSON.stringify(one.args)}`,
  ours: build(tf, one),
  theirs: build(tfjs, one),
}));

describe.each(pairs)('$title', (one) => {
  const {ours, theirs, lost = []} = one;

  test('has the same config, names and fields', () => {
    const config = ours.layer.getConfig();
    for (const key of lost) delete config[key];
    expect(config).toEqual(theirs.layer.getConfig());
    expect(describeWeights(ours.model)).toEqual(describeWeights(theirs.model));
    expect(ours.model.outputs.map(({name}: any) => name)).toEqual(
      theirs.model.outputs.map(({name}: any) => name),
    );
    if (!one.alone) expect(ours.layer.outputShape).toEqual(theirs.layer.outputShape);
    if (lost.length === 0 && !one.alone)
      expect(ours.model.toJSON(null, false)).toEqual(theirs.model.toJSON(null, false));
    for (const field of FIELDS)
      if (theirs.layer[field] != null) expect(ours.layer[field], field).toEqual(theirs.layer[field]);
    expect(ours.layer.kernel?.shape).toEqual(theirs.layer.kernel?.shape);
  });

  if (one.alone) {
    test('computes the same', () => {
      const expected = theirs.layer.apply(inputsOf(tfjs, one)[0]);
      expectSameTensors(ours.layer.apply(inputsOf(tf, one)[0]), expected);
      expect(ours.model.predict(inputsOf(tf, one)).shape).toEqual(expected.shape);
      expect(ours.layer.outputShape).toEqual([null, ...expected.shape.slice(1)]);
    });
    return;
  }

  test('predicts the same, also from the files of the other', async () => {
    const expected = theirs.model.predict(inputsOf(tfjs, one));
    for (const backend of ['cpu', 'wasm']) {
      await tf.setBackend(backend);
      expectSameTensors(ours.model.predict(inputsOf(tf, one)), expected);
    }
    const saved = await artifactsOf(ours.model);
    for (const artifacts of lost.length > 0 ? [saved] : [saved, await artifactsOf(theirs.model)]) {
      const loaded = await tf.loadLayersModel(tf.io.fromMemory(artifacts));
      expectSameTensors(loaded.predict(inputsOf(tf, one)), expected);
      loaded.dispose();
    }
    expectSameTensors(
      (await tfjs.loadLayersModel(tfjs.io.fromMemory(saved))).predict(inputsOf(tfjs, one)),
      expected,
    );
  });

  if (one.untrained) return;
  test('has the same weights after three steps of each optimizer', async () => {
    for (const [name, ...settings] of one.optimizers) {
      const losses = [];
      for (const [lib, {model}] of [
        [tf, ours],
        [tfjs, theirs],
      ]) {
        setWaves(lib, model);
        const optimizer = lib.train[name](...settings);
        model.compile({optimizer, loss: 'meanSquaredError'});
        const targets = model.outputs.map(({shape}: any, index: number) =>
          wave(lib, [BATCH, ...shape.slice(1)], index),
        );
        const inputs = inputsOf(lib, one);
        for (let step = 0; step < 3; step++)
          losses.push([await model.trainOnBatch(inputs, targets)].flat()[0]);
        optimizer.dispose();
      }
      expect(losses[2], name).toBeCloseTo(losses[5], 3);
      expectSameTensors(ours.model.getWeights(), theirs.model.getWeights(), 2e-4);
    }
  });
});

test.each([
  [5, 5, 4, 4],
  [6, 7, 3, 2],
  [4, 2, 1, 1],
  [3, 3, 3, 3],
  [2, 5, 3, 4],
])(
  'centerCrop cuts integer images of %i by %i to %i by %i as TensorFlow.js does',
  (rows, columns, height, width) => {
    const [ours, theirs] = [tf, tfjs].map((lib: any) =>
      lib.layers
        .centerCrop({height, width})
        .apply(lib.range(0, rows * columns, 1, 'int32').reshape([rows, columns, 1])),
    );
    expect([ours.dtype, ours.arraySync()]).toEqual([theirs.dtype, theirs.arraySync()]);
  },
);

test.each([true, false])(
  'recurrent layers give a mask for each state (returnSequences: %s)',
  (returnSequences) => {
    const [ours, theirs] = [tf, tfjs].map((lib: any) => {
      const layer = lib.layers.lstm({units: 1, returnState: true, returnSequences});
      const both = ['concat', null].map((mergeMode) => lib.layers.bidirectional({layer, mergeMode}));
      return [layer, ...both].map((one) =>
        one.computeMask(lib.ones([1, 2, 1]), lib.ones([1, 2], 'bool')).map(Boolean),
      );
    });
    expect(ours).toEqual(theirs);
  },
);

test.each([[[3]], [[2, 2]], [[2]], [[null]]])(
  'a later layer warns of the inputShape %j where TensorFlow.js does',
  (inputShape) => {
    const [ours, theirs] = [tf, tfjs].map((lib: any) => {
      const warn = vi.spyOn(console, 'warn').mockReturnValue();
      lib.sequential({
        layers: [[1], inputShape].map((shape) => lib.layers.dense({units: 2, inputShape: shape})),
      });
      const count = warn.mock.calls.length;
      warn.mockRestore();
      return count;
    });
    expect(ours).toBe(theirs);
  },
);
