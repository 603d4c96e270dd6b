import {mkdtempSync, rmSync} from 'node:fs';
import {tmpdir} from 'node:os';
import {join} from 'node:path';
import * as tf from 'tenonjs';
import {afterEach, describe, expect, onTestFinished, test} from 'vitest';
import {loadTfjs} from '../../peers/index.mjs';
import {describeBackends} from '../support/backends.js';
import {artifacts, floats, ints, node, placeholder, shapeAttr, take} from './build.js';
import {doublingFrames, doublingWhile} from './loops.js';
import {expectModel} from './running.js';

const nodes = [
  placeholder('b', 'float32', [-1, 2]),
  placeholder('a', 'float32', [2]),
  node('scaled', 'Mul', ['a', 'w']),
  node('sum', 'Add', ['scaled', 'b']),
  node('top', 'TopKV2', ['sum', 'k']),
  node('negated', 'Neg', ['scaled']),
];
const weights = {w: floats([2, 3]), k: ints(1)};
const signature = {
  inputs: {first: {name: 'a:0'}, second: {name: 'b:0'}},
  outputs: {place: {name: 'top:1'}, minus: {name: 'negated:0'}},
};
const plain = artifacts(nodes, weights);
const signed = artifacts(nodes, weights, {signature});

function load(source: object) {
  const model = tf.loadGraphModelSync(source);
  onTestFinished(() => model.dispose());
  return model;
}

const inputs = () => [tf.tensor([1, 1]), tf.tensor([[0, 5]])];
const values = (outputs: unknown) => take(outputs).map((output) => output.values);

describe('GraphModel', () => {
  test.each([
    ['no signature', plain],
    ['a signature', signed],
    [
      'a signature that names pruned nodes',
      artifacts(nodes, weights, {
        signature: {
          inputs: {...signature.inputs, unused: {name: 'gone:0'}},
          outputs: {...signature.outputs, lost: {name: 'gone:0'}},
        },
      }),
    ],
    [
      'a signature in its metadata',
      artifacts(nodes, weights, {userDefinedMetadata: {signature, structuredOutputKeys: ['p', 'm']}}),
    ],
  ])('with %s describes itself as in TensorFlow.js', async (_, source) => {
    const peer = (await loadTfjs()).loadGraphModelSync(structuredClone(source));
    const model = load(source);
    for (const key of [
      'inputNodes',
      'outputNodes',
      'inputs',
      'outputs',
      'modelVersion',
      'metadata',
      'modelSignature',
      'modelStructuredOutputKeys',
    ]) {
      expect(model[key], key).toEqual(peer[key]);
    }
    expect(Object.keys(model.weights)).toEqual(Object.keys(peer.weights));
    const listed = ({executor}) =>
      Object.values<any>(executor.graph.nodes).map(({name, op, inputNames}) => [name, op, inputNames]);
    expect(listed(model)).toEqual(listed(peer));
  });

  test('takes inputs in order, by signature key and by node name', () => {
    const model = load(signed);
    const [a, b] = inputs();
    for (const given of [[a, b], {first: a, second: b}, {'b:0': b, a}]) {
      expect(values(model.predict(given))).toEqual([[1], [-2, -3]]);
    }
  });

  test('runs between any nodes, and needs only the inputs on the way', () => {
    const model = load(signed);
    expect(values(model.execute({first: tf.tensor([1, 2])}, 'minus'))).toEqual([[-2, -6]]);
    expect(values(model.execute({sum: tf.tensor([[9, 4]])}, ['top', 'place', 'sum', 'w']))).toEqual([
      [9],
      [0],
      [9, 4],
      [2, 3],
    ]);
    expect(values(model.predict(inputs()))).toEqual([[1], [-2, -3]]);
  });

  test('gives structured outputs by key', async () => {
    const model = load(
      artifacts(nodes, weights, {signature, userDefinedMetadata: {structuredOutputKeys: ['p', 'm']}}),
    );
    for (const result of [model.predict(inputs()), await model.predictAsync(inputs())]) {
      expect(Object.keys(result)).toEqual(['p', 'm']);
      expect(values(Object.values(result))).toEqual([[1], [-2, -3]]);
    }
  });

  test('can be put together step by step, as libraries do', async () => {
    const handler = tf.io.fromMemory(signed);
    const model = new tf.GraphModel(handler, {});
    model.findIOHandler();
    expect(model.loadSync(await model.handler.load!())).toBe(true);
    expect(model.modelUrl).toBe(handler);
    expect(model.artifacts.weightData).toHaveProperty('byteLength', 12);
    expect(values(model.predict(inputs()))).toEqual([[1], [-2, -3]]);
    model.dispose();
    expect(() => model.predict(inputs())).toThrow(/disposed/);
  });

  test('loads from a model.json and its weights, and from a synchronous handler', () => {
    const json = {
      modelTopology: signed.modelTopology,
      signature,
      weightsManifest: [{paths: ['x'], weights: signed.weightSpecs}],
    };
    for (const source of [[json, signed.weightData], tf.io.fromMemorySync(signed)]) {
      expect(values(load(source).predict(inputs()))).toEqual([[1], [-2, -3]]);
    }
    expect(() => tf.loadGraphModelSync(tf.io.fromMemory(signed) as never)).toThrow(/asynchronous/);
  });

  test('saves what TensorFlow.js and Tenon open again', async () => {
    const folder = mkdtempSync(join(tmpdir(), 'tenon-'));
    onTestFinished(() => rmSync(folder, {recursive: true}));
    await load(signed).save(`file://${folder}`);
    const again = await tf.loadGraphModel(folder);
    expect(values(again.predict(inputs()))).toEqual([[1], [-2, -3]]);
    const tfjs = await loadTfjs();
    const peer = tfjs.loadGraphModelSync(again.artifacts);
    expect(values(peer.predict([tfjs.tensor([1, 1]), tfjs.tensor([[0, 5]])]))).toEqual([[1], [-2, -3]]);
    again.dispose();
  });

  test('outlives the scope in which it was loaded, and its outputs do not', () => {
    let model, output;
    tf.tidy(() => void (model = load(signed)));
    tf.tidy(() => void (output = model.predict(inputs())[1]));
    expect(output.isDisposed).toBe(true);
    expect(values(model.predict(inputs()))).toEqual([[1], [-2, -3]]);
  });

  test('keeps intermediate tensors under the flag, until they are disposed', () => {
    const model = load(signed);
    const given = inputs();
    const before = tf.memory().numTensors;
    tf.env().set('KEEP_INTERMEDIATE_TENSORS', true);
    onTestFinished(() => tf.env().set('KEEP_INTERMEDIATE_TENSORS', false));
    for (let run = 0; run < 2; run++) tf.dispose(model.predict(given));
    expect(model.getIntermediateTensors().sum[0].arraySync()).toEqual([[2, 8]]);
    model.disposeIntermediateTensors();
    expect(tf.memory().numTensors).toBe(before);
  });

  test('frees each intermediate tensor at its last use', async () => {
    const chain = Array.from({length: 20}, (_, index) => node(`n${index + 1}`, 'Neg', [`n${index}`]));
    const model = load(artifacts([placeholder('n0'), ...chain]));
    const x = tf.zeros([1000]);
    const before = tf.memory().numBytes;
    const {peakBytes, kernelNames} = await tf.profile(() => model.predict(x));
    expect(kernelNames).toContain('Neg');
    expect(peakBytes - before).toBeLessThanOrEqual(2 * 4000);
  });

  test('reads the attributes of old converters', async () => {
    const bytes = (text: string) => ({s: [...Buffer.from(text)]});
    const list = {list: {i: [1, 1, 2, 1], s: [], f: []}};
    const old = artifacts([
      {
        name: 'x',
        op: 'Placeholder',
        attr: {dtype: {type: 1}, shape: {shape: {dim: [{size: -1}, {size: 1}, {size: 2}, {size: 1}]}}},
      },
      {
        name: 'pool',
        op: 'MaxPool',
        input: ['x'],
        attr: {ksize: list, strides: list, padding: bytes('VALID')},
      },
      {name: 'y', op: 'Cast', input: ['pool'], attr: {DstT: {type: 3}}},
    ]);
    await expectModel(old, {x: floats([1.5, 4.5], [1, 1, 2, 1])}, undefined, [ints([4], [1, 1, 1, 1])]);
  });

  test('takes any text as a node name', async () => {
    const names = ['__proto__', 'constructor', 'toString', 'a b\n"c"', '0'];
    const chain = names.slice(1).map((name, index) => node(name, 'Add', [names[index], 'hasOwnProperty']));
    const model = artifacts([placeholder(names[0]), ...chain], {hasOwnProperty: floats(1)});
    await expectModel(model, Object.fromEntries([['__proto__', floats(1)]]), undefined, [floats(5)]);
    await expectModel(
      artifacts([node('y', 'Neg', ['__proto__'])], Object.fromEntries([['__proto__', floats(1)]])),
      {},
      undefined,
      [floats(-1)],
    );
  });

  test('an asynchronous run does not mind that its inputs are disposed meanwhile', async () => {
    tf.registerOp('Later', async ({inputs: [x]}) => x);
    onTestFinished(() => tf.deregisterOp('Later'));
    const model = load(
      artifacts([placeholder('x'), node('later', 'Later', ['x']), node('y', 'Add', ['later', 'x'])]),
    );
    let result;
    tf.tidy(() => void (result = model.executeAsync(tf.tensor([2]))));
    expect(values(await result)).toEqual([[4]]);
  });
});

describe('registerOp', () => {
  afterEach(() => ['Custom', 'Mul'].forEach(tf.deregisterOp));
  const custom = artifacts([
    placeholder('x'),
    node('y', 'Custom', ['x', 'x'], {
      padding: 'SAME',
      rate: 0.5,
      sizes: [1, 2],
      on: true,
      T: 'DT_INT32',
      shape: shapeAttr([2, -1]),
    }),
  ]);

  test('gives the op what TensorFlow.js gives it', async () => {
    const seen = [];
    for (const library of [await loadTfjs(), tf]) {
      library.registerOp(
        'Custom',
        ({inputs: given, attrs}) => (seen.push([given.length, {...attrs}]), given[0]),
      );
      take(library.loadGraphModelSync(structuredClone(custom)).predict(library.scalar(1)));
    }
    expect(seen[1]).toEqual(seen[0]);
  });

  test('replaces an op in a model that has run, is called on each run, and can be undone', () => {
    const model = load(signed);
    const minus = () => values(model.execute(inputs(), 'minus'))[0];
    expect(minus()).toEqual([-2, -3]);
    let calls = 0;
    tf.registerOp('Mul', ({inputs: [a]}) => tf.add(a, ++calls));
    expect([minus(), minus(), minus()]).toEqual([
      [-2, -2],
      [-3, -3],
      [-4, -4],
    ]);
    tf.deregisterOp('Mul');
    expect(minus()).toEqual([-2, -3]);
  });

  test('may be asynchronous under executeAsync', async () => {
    tf.registerOp('Custom', async ({inputs: [x]}) => {
      const doubled = tf.add(x, x);
      const [value] = await doubled.data();
      return tf.add(doubled, value);
    });
    const model = load(custom);
    const x = tf.scalar(1);
    const before = tf.memory().numTensors;
    expect(values(await model.executeAsync(x))).toEqual([[4]]);
    expect(() => model.execute(x)).toThrow(/'y'.*executeAsync/);
    await new Promise((resolve) => setTimeout(resolve));
    expect(tf.memory().numTensors).toBe(before);
  });
});

describeBackends('gradients through a graph model', () => {
  function gradientOf(source: object, feed: (x: tf.Tensor) => tf.NamedTensorMap, output: string) {
    const model = tf.loadGraphModelSync(source);
    tf.dispose(model.execute(feed(tf.tensor([1, 5])), output));
    const result = tf.grad((x) => tf.sum(model.execute(feed(x), output) as tf.Tensor))(tf.tensor([1, 5]));
    model.dispose();
    return result.arraySync();
  }

  test('flow through plain nodes and both kinds of loop', () => {
    expect(gradientOf(plain, (a) => ({a}), 'negated')).toEqual([-2, -3]);
    for (const loop of [doublingFrames, doublingWhile()]) {
      expect(gradientOf(loop, (x) => ({x, n: tf.scalar(3, 'int32')}), 'y')).toEqual([8, 8]);
    }
  });

  test('stop at StopGradient', () => {
    const model = artifacts([
      placeholder('x'),
      node('fixed', 'StopGradient', ['x']),
      node('y', 'Mul', ['x', 'fixed']),
    ]);
    expect(gradientOf(model, (x) => ({x}), 'y')).toEqual([1, 5]);
  });
});
