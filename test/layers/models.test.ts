import fc from 'fast-check';
import * as tf from 'tenonjs';
import {describe, expect, test, vi} from 'vitest';
import {loadTfjs} from '../../peers/index.mjs';
import {neededClasses} from '../../src/layers/needed-classes.js';
import {expectClose} from '../support/closeness.js';
import {artifactsOf, expectSameTensors, line, setWaves, wave} from './support.js';

const tfjs = await loadTfjs();
const SGD = {optimizer: 'sgd', loss: 'meanSquaredError'};
const load = (artifacts: object, options?: object) =>
  tf.loadLayersModel(tf.io.fromMemory(artifacts), options);
const predicted = (model: tf.LayersModel, x: tf.Tensor) => (model.predict(x) as tf.Tensor).dataSync();

class Scale extends tf.layers.Layer {
  static className = 'Scale';
  calls = 0;
  private factor!: tf.LayerVariable;

  constructor(private readonly settings: any = {}) {
    super(settings);
  }

  override build() {
    this.factor = this.addWeight(
      'factor',
      [],
      'float32',
      tf.initializers.constant({value: this.settings.startValue}),
    );
  }

  override call(inputs: any) {
    this.calls++;
    return inputs[0].mul(this.factor.read());
  }

  override getConfig() {
    return {...super.getConfig(), startValue: this.settings.startValue};
  }
}
tf.serialization.registerClass(Scale);

describe('a custom layer', () => {
  test.each([
    [undefined, 6],
    [true, 2],
  ])(
    'with traceable %s is called %i times in three steps and three predictions',
    async (traceable, calls) => {
      const layer = Object.assign(new Scale({startValue: 2, inputShape: [1]}), {traceable});
      const model = tf.sequential({layers: [layer]});
      model.compile(SGD);
      await model.fit(tf.ones([1, 1]), tf.zeros([1, 1]), {epochs: 3});
      for (let count = 0; count < 3; count++) expectClose(predicted(model, tf.ones([1, 1])), [2 * 0.98 ** 3]);
      expect(layer.calls).toBe(calls);
    },
  );

  test('that is traceable is not traced anew for each of many lengths', () => {
    const layer = Object.assign(new Scale({startValue: 2, inputShape: [null]}), {traceable: true});
    const model = tf.sequential({layers: [layer]});
    const compile = vi.spyOn(tf.backend(), 'compile');
    for (let length = 1; length <= 40; length++)
      expectClose(predicted(model, tf.ones([1, length])), Array(length).fill(2));
    expect(compile).toHaveBeenCalledTimes(4);
    for (let count = 0; count < 5; count++) predicted(model, tf.ones([1, 50]));
    expect(compile).toHaveBeenCalledTimes(5);
    compile.mockRestore();
  });

  test('whose field changes at every call is not compiled at every call', () => {
    const layer = Object.assign(new Scale({startValue: 2, inputShape: [1]}), {traceable: true, phase: 0});
    const model = tf.sequential({layers: [layer]});
    const compile = vi.spyOn(tf.backend(), 'compile');
    for (; layer.phase < 10; layer.phase++) predicted(model, tf.ones([1, 1]));
    expect(compile).toHaveBeenCalledTimes(2);
    for (let count = 0; count < 2; count++) predicted(model, tf.ones([1, 1]));
    expect(compile).toHaveBeenCalledTimes(3);
    compile.mockRestore();
  });

  test('that reads values runs eagerly even if it opts in', async () => {
    class Signed extends tf.layers.Layer {
      static className = 'Signed';
      override traceable = true;
      override call([x]: any) {
        return x.dataSync()[0] > 0 ? x : x.mul(10);
      }
    }
    const model = line();
    model.add(new Signed());
    model.compile(SGD);
    expect([1, -1].map((value) => predicted(model, tf.fill([1, 1], value))[0])).toEqual([1, -10]);
    expect(await model.trainOnBatch(tf.fill([1, 1], -1), tf.zeros([1, 1]))).toBe(100);
  });

  test('is saved and loaded by its registered name', async () => {
    const model = tf.sequential({layers: [new Scale({startValue: 3, inputShape: [1]})]});
    const artifacts = await artifactsOf(model);
    expect(artifacts.modelTopology.config.layers[0].config.start_value).toBe(3);
    expectClose(predicted(await load(artifacts), tf.ones([1, 1])), [3]);
    expect(neededClasses(artifacts.modelTopology)).toEqual({exports: ['Sequential'], unknown: ['Scale']});
  });

  test('that is made of layers is saved, loaded and disposed with their weights', async () => {
    class Pair extends tf.layers.Layer {
      static className = 'Pair';
      parts = [0, 1].map(() => tf.layers.dense({units: 2}));
      override build(shape: any) {
        for (const part of this.parts) part.build(shape);
      }
      override get trainableWeights() {
        return this.parts.flatMap((part) => part.trainableWeights);
      }
      override call(inputs: any) {
        return this.parts[1].apply(this.parts[0].apply(inputs)) as tf.Tensor;
      }
    }
    tf.serialization.registerClass(Pair);
    const x = wave(tf, [1, 2]);
    const model = tf.sequential({layers: [new Pair({inputShape: [2]})]});
    expectClose(predicted(await load(await artifactsOf(model)), x), predicted(model, x));
    expect(model.dispose().numDisposedVariables).toBe(4);
  });

  class Wrapper extends tf.layers.Layer {
    static className = 'Wrapper';
    around?: unknown;
    constructor(
      config: any,
      readonly inner = tf.layers.dense({units: 2}),
    ) {
      super(config);
    }
    override call(inputs: any) {
      return this.inner.apply(inputs) as tf.Tensor;
    }
  }

  test('trains, freezes and frees a layer that it is given, and may refer to its model', () => {
    const before = tf.memory().numTensors;
    const layer = new Wrapper({inputShape: [2]});
    const model = (layer.around = tf.sequential({layers: [layer]}));
    expect([model.countParams(), model.trainableWeights.length]).toEqual([6, 2]);
    layer.trainable = false;
    expect(model.weights.map(({trainable}) => trainable)).toEqual([false, false]);
    model.dispose();
    expect(tf.memory().numTensors).toBe(before);
  });

  test('leaves a layer alive that another model uses', () => {
    const other = line({units: 2}, tf, 2);
    tf.sequential({layers: [new Wrapper({inputShape: [2]}, other.layers[0] as any)]}).dispose();
    expectClose(predicted(other, tf.ones([1, 2])), [2, 2]);
    expect(other.dispose().numDisposedVariables).toBe(1);
  });

  test('needs all the weights of its sublayers once a file has some', async () => {
    tf.serialization.registerClass(Wrapper);
    const artifacts = await artifactsOf(
      tf.sequential({layers: [new Wrapper({inputShape: [2], name: 'top'})]}),
    );
    expect(artifacts.weightSpecs.map(({name}) => name)).toEqual(['top/inner/kernel', 'top/inner/bias']);
    artifacts.weightSpecs.pop();
    await expect(load(artifacts)).rejects.toThrow(/no values for '.*bias'/);
  });

  test('can be a cell', () => {
    class Summing extends tf.layers.RNNCell {
      static className = 'Summing';
      stateSize = 1;
      override call([x, total]: any) {
        return [total.add(x), total.add(x)];
      }
    }
    const model = tf.sequential({
      layers: [tf.layers.rnn({cell: new Summing(), returnSequences: true, inputShape: [3, 1]})],
    });
    expectClose(predicted(model, tf.tensor([[[1], [2], [4]]])), [1, 3, 7]);
    expect(tf.layers.lstmCell({units: 1})).toBeInstanceOf(tf.layers.RNNCell);
  });
});

describe('layers that TensorFlow.js cannot train', () => {
  const cases: [string, () => tf.layers.Layer, number[]][] = [
    ['dilated conv2d', () => tf.layers.conv2d({filters: 2, kernelSize: 2, dilationRate: 2}), [4, 4, 2]],
    [
      'causal conv1d',
      () => tf.layers.conv1d({filters: 2, kernelSize: 2, dilationRate: 2, padding: 'causal'}),
      [4, 2],
    ],
    [
      'conv3dTranspose',
      () => tf.layers.conv3dTranspose({filters: 1, kernelSize: 2, strides: 2}),
      [1, 2, 2, 2],
    ],
    ['upSampling2d', () => tf.layers.upSampling2d({size: [2, 3]}), [2, 3, 2]],
    ['batchNormalization', () => tf.layers.batchNormalization({axis: 1, center: false}), [2, 3, 2]],
    [
      'gru with resetAfter',
      () => tf.layers.gru({units: 2, resetAfter: true, recurrentActivation: 'sigmoid'}),
      [3, 2],
    ],
  ];

  test.each(cases)('%s has the gradient that differences show', async (_, make, inputShape) => {
    const model = tf.sequential({layers: [tf.layers.dense({units: 2, inputShape}), make()]});
    setWaves(tf, model);
    const [x, y] = [
      wave(tf, [2, ...inputShape]),
      wave(tf, [2, ...(model.outputs[0].shape.slice(1) as number[])], 1),
    ];
    const start = model.getWeights().map((weight) => weight.clone());
    const direction = wave(tf, start[0].shape, 2);
    const lossAt = async (shift: number) => {
      model.setWeights([start[0].add(direction.mul(shift)), ...start.slice(1)]);
      return (await model.trainOnBatch(x, y)) as number;
    };
    model.compile({optimizer: tf.train.sgd(1), loss: 'meanSquaredError'});
    const slope = ((await lossAt(0.01)) - (await lossAt(-0.01))) / 0.02;
    await lossAt(0);
    expect(start[0].sub(model.getWeights()[0]).mul(direction).sum().arraySync()).toBeCloseTo(slope, 3);
  });

  test('a dilated transposed convolution spreads its taps', () => {
    const layer = tf.layers.conv2dTranspose({
      filters: 1,
      kernelSize: 2,
      dilationRate: 2,
      useBias: false,
      weights: [tf.tensor([1, 2, 3, 4], [2, 2, 1, 1])],
    });
    expectClose((layer.apply(tf.ones([1, 1, 1, 1])) as tf.Tensor).dataSync(), [1, 0, 2, 0, 0, 0, 3, 0, 4]);
  });

  test.each([
    ['gaussianNoise', {stddev: 2}, 0, 5],
    ['gaussianDropout', {rate: 0.5}, 0, 2],
    ['alphaDropout', {rate: 0.3}, 0, 1],
    ['spatialDropout1d', {rate: 0.5}, 0, 2],
  ])('%s has its mean and variance in training', (name, args, mean, variance) => {
    const x = tf.randomNormal([2000, 2, 10], 0, 1, 'float32', 1);
    const moments = tf.moments((tf.layers as any)[name]({...args, seed: 2}).apply(x, {training: true}));
    expectClose([moments.mean.dataSync()[0], moments.variance.dataSync()[0]], [mean, variance], 0.05);
  });

  test('randomWidth stretches within its range', () => {
    const layer = tf.layers.randomWidth({factor: [0.5, 1], seed: 1});
    const widths = Array.from(
      {length: 20},
      () => (layer.apply(tf.ones([1, 2, 10, 1])) as tf.Tensor).shape[2] as number,
    );
    expect(new Set(widths).size).toBeGreaterThan(2);
    expect(widths.every((width) => width >= 15 && width <= 20)).toBe(true);
  });
});

test('random graphs have the order and config that they have in TensorFlow.js, and open from its files', async () => {
  const steps = fc.array(fc.record({a: fc.nat(), b: fc.nat(), kind: fc.nat(3)}), {
    minLength: 1,
    maxLength: 7,
  });
  const build = (lib: any, plan: {a: number; b: number; kind: number}[]) => {
    const tensors = [lib.input({shape: [2], name: 'in'})];
    const shared = lib.layers.dense({units: 2, name: 'shared'});
    plan.forEach(({a, b, kind}, index) => {
      const [x, y, name] = [tensors[a % tensors.length], tensors[b % tensors.length], `layer_${index}`];
      tensors.push(
        kind === 0
          ? shared.apply(x)
          : kind === 1
            ? lib.layers.dense({units: 2, name}).apply(x)
            : lib.layers.add({name}).apply([x, y]),
      );
    });
    const model = lib.model({
      inputs: tensors[0],
      outputs: tensors.slice(Math.max(1, plan.length - 1)),
      name: 'graph',
    });
    setWaves(lib, model);
    return model;
  };
  const property = fc.asyncProperty(steps, async (plan) => {
    const [ours, theirs] = [build(tf, plan), build(tfjs, plan)];
    expect(ours.toJSON(null, false)).toEqual(theirs.toJSON(null, false));
    expectSameTensors(
      (await load(await artifactsOf(theirs))).predict(wave(tf, [2, 2])),
      ours.predict(wave(tf, [2, 2])),
    );
  });
  await fc.assert(property, {seed: 1, numRuns: 40});
});

test('a model of thousands of layers is built, saved, loaded and run', async () => {
  const input = tf.input({shape: [1]});
  let output = input;
  for (let count = 0; count < 11_000; count++)
    output = tf.layers.activation({activation: 'linear'}).apply(output) as tf.SymbolicTensor;
  const artifacts = await artifactsOf(tf.model({inputs: input, outputs: output}));
  artifacts.modelTopology.config.layers.reverse();
  expectClose(predicted(await load(artifacts), tf.ones([1, 1])), [1]);
});

test('a model is cut, added to and looked into', () => {
  const model = line({name: 'first'});
  model.add(tf.layers.rescaling({scale: 2, name: 'double'}));
  model.add(tf.layers.rescaling({scale: 5}));
  const x = tf.ones([70, 1]);
  expectClose(predicted(model, x), Array(70).fill(10));
  expectClose(
    predicted(tf.model({inputs: model.inputs, outputs: model.getLayer('double').output}), x),
    Array(70).fill(2),
  );
  expectClose(
    (
      model.execute(tf.ones([1, 1]), (model.getLayer(1).output as tf.SymbolicTensor).name) as tf.Tensor
    ).dataSync(),
    [2],
  );
  model.pop();
  expectClose(predicted(model, x), Array(70).fill(2));
  expect(predicted(model, tf.ones([0, 1]))).toHaveLength(0);
});

test('a layer that two models use lives until both are disposed', () => {
  const before = tf.memory().numTensors;
  const layer = tf.layers.dense({units: 1, inputShape: [1]});
  const [first, second] = [0, 1].map(() => tf.sequential({layers: [layer]}));
  expect(first.dispose()).toEqual({refCountAfterDispose: 0, numDisposedVariables: 0});
  tf.tidy(() => void second.predict(tf.ones([1, 1])));
  expect(second.dispose().numDisposedVariables).toBe(2);
  expect(tf.memory().numTensors).toBe(before);
  expect(() => second.predict(tf.ones([1, 1]))).toThrow('already disposed');
});

describe('a broken model.json', () => {
  const saved = async () => {
    const input = tf.input({shape: [2], name: 'in'});
    const hidden = tf.layers.dense({units: 2, name: 'hidden'}).apply(input);
    return artifactsOf(
      tf.model({
        inputs: input,
        outputs: tf.layers.dense({units: 1, name: 'out'}).apply(hidden) as tf.SymbolicTensor,
      }),
    );
  };
  const cases: [string, (layers: any[], artifacts: any) => unknown, RegExp][] = [
    ['an unknown layer', (layers) => (layers[2].class_name = 'Dence'), /Layer 'out': Unknown layer 'Dence'/],
    [
      'an unknown option',
      (layers) => (layers[2].config.use_gain = true),
      /Layer 'out': a Dense has no option 'useGain'/,
    ],
    [
      'an unknown activation',
      (layers) => (layers[2].config.activation = 'rellu'),
      /Layer 'out': Unknown activation 'rellu'/,
    ],
    [
      'a bad value',
      (layers) => (layers[2].config.units = -1),
      /Layer 'out': 'units' must be a whole number above 0, but is -1/,
    ],
    [
      'a misspelt name',
      (layers) => (layers[2].inbound_nodes[0][0][0] = 'hiden'),
      /layer 'out' names the layer 'hiden'/,
    ],
    ['a missing call', (layers) => (layers[2].inbound_nodes[0][0][1] = 4), /call 4 of the layer 'hidden'/],
    ['a cycle', (layers) => (layers[1].inbound_nodes[0][0][0] = 'out'), /cycle: the layer 'hidden'/],
    [
      'two layers of one name',
      (layers) => (layers[2].config.name = 'hidden'),
      /Two layers of a model are named 'hidden'/,
    ],
    [
      'a misnamed weight',
      (_, {weightSpecs}) => (weightSpecs[0].name = 'other/kernel'),
      /no values for 'hidden\/kernel', and the model has no weight 'other\/kernel'/,
    ],
    [
      'a misshapen weight',
      (_, {weightSpecs}) => (weightSpecs[0].shape = [4, 1]),
      /'hidden\/kernel' has shape \[2,2\], but its values have \[4,1\]/,
    ],
    [
      'a repeated weight',
      (_, {weightSpecs}) => (weightSpecs[2].name = 'hidden/kernel'),
      /Two weights are named 'hidden\/kernel'/,
    ],
    ['a graph model', (_, artifacts) => (artifacts.modelTopology = {node: []}), /loadGraphModel/],
  ];

  test.each(cases)('with %s says so and leaves nothing behind', async (_, edit, message) => {
    const artifacts = await saved();
    edit(artifacts.modelTopology.config.layers, artifacts);
    const before = tf.memory().numTensors;
    await expect(load(artifacts)).rejects.toThrow(message);
    expect(tf.memory().numTensors).toBe(before);
  });

  test('loads what it can when it is not strict', async () => {
    const artifacts = await saved();
    artifacts.weightSpecs[0].name = 'other/kernel';
    expect((await load(artifacts, {strict: false})).getWeights()[0].norm().arraySync()).toBeGreaterThan(0);
  });
});

describe('bad input', () => {
  const compiled = (loss = 'meanSquaredError') => {
    const model = line({name: 'net', units: 3}, tf, 2);
    model.compile({optimizer: 'sgd', loss});
    return model;
  };
  const [x, y] = [tf.ones([4, 2]), tf.ones([4, 3])];
  const batches = tf.data.array([2, 2, 5]).map((width) => ({xs: tf.ones([1, width]), ys: tf.ones([1, 3])}));
  const cases: [(model: tf.Sequential) => unknown, RegExp][] = [
    [(model) => model.predict(y), /input 'net_input' must have shape \[null,2\], but has \[4,3\]/],
    [(model) => model.predict([[1, 2]] as any), /must be a tensor/],
    [(model) => model.fit(x, x), /target for 'net' must have shape \[null,3\]/],
    [(model) => tf.tidy(() => model.evaluate(x, y.slice(1))), /one number of examples, but have 4, 3/],
    [(model) => model.fit(x, y, {batchSize: 0}), /'batchSize' must be a whole number/],
    [(model) => model.fit(x, y, {classWeight: {1: 1}}), /no weight for class 0, which row 0 has/],
    [(model) => model.fit(x, y, {validationSplit: 0.99}), /leaves no examples/],
    [
      (model) => model.fitDataset(batches, {epochs: 1}),
      /Batch 2 of the dataset: The input 'net_input' must have shape/,
    ],
    [(model) => model.setWeights([x]), /'net\/kernel' has shape \[2,3\], but got \[4,2\]/],
    [(model) => model.compile({optimizer: 'adm', loss: 'mse'}), /Unknown optimizer 'adm'/],
    [(model) => model.compile({optimizer: 'sgd', loss: {nett: 'mse'}}), /'loss' names 'nett'/],
    [
      (model) => model.add(tf.layers.conv2d({filters: 1, kernelSize: 1, name: 'late'})),
      /Layer 'late': it needs an input of rank 4/,
    ],
    [() => tf.sequential({layers: [tf.layers.dense({units: 1})]}), /needs an 'inputShape'/],
    [
      () => tf.sequential({layers: [tf.layers.maxPooling2d({poolSize: 5, inputShape: [4, 4, 1]})]}),
      /window of \[5,5\] does not fit/,
    ],
    [
      () => tf.model({inputs: tf.input({shape: [1]}), outputs: tf.input({shape: [1], name: 'stray'})}),
      /disconnected.*'stray'/,
    ],
  ];

  test.each(cases)('%# gets an error and leaks nothing', async (action, message) => {
    const model = compiled();
    const before = tf.memory().numTensors;
    await expect(async () => action(model)).rejects.toThrow(message);
    expect(tf.memory().numTensors).toBe(before);
  });

  test('a misspelt option in code gets a warning', () => {
    const warn = vi.spyOn(console, 'warn').mockReturnValue();
    tf.layers.dense({units: 1, name: 'typo', activaton: 'relu'} as any);
    tf.layers.lstm({units: 1, stateful: true, dropout: 0.1});
    expect(warn.mock.calls).toEqual([["Layer 'typo': a Dense has no option 'activaton'."]]);
    warn.mockRestore();
  });
});
