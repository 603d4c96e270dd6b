import * as tf from 'tenonjs';
import {expect, onTestFinished, test} from 'vitest';
import {take} from '../../graph/build.js';
import {expectClose} from '../../support/closeness.js';
import {floats, longs, type Node, node, onnxFile, wave} from './build.js';
import {expectLikePeer} from './comparing.js';
import {firstProgramOf} from './programs.js';
import {toTensor} from './running.js';
import {buildTwins} from './twins.js';

async function programOf(file: Uint8Array, x: tf.Tensor) {
  const model = await tf.loadGraphModel(file);
  onTestFinished(() => (model.dispose(), x.dispose()));
  const {calls, left} = firstProgramOf(model, [x]);
  return {model, left, transposes: calls.filter(({kernelName}) => kernelName === 'Transpose').length};
}

const WEIGHTS = {
  w: wave(8, 8, 3, 3),
  narrow: wave(8, 2, 3, 3),
  channels: wave(8),
  slopes: wave(8, 1, 1),
  twice: floats([1, 1, 2, 2]),
  pads: longs([0, 0, 1, 2, 0, 0, 2, 1]),
  groups: longs([0, 2, 4, 6, 6]),
  same: longs([0, 8, 6, 6]),
  last: longs(-1),
};

// One transposition takes the input in, and one gives the result back. The others are the op's own.
test.each<[string, number, Node[]]>([
  ['PRelu', 0, [node('PRelu', 'a slopes', 'b')]],
  ['InstanceNormalization', 0, [node('InstanceNormalization', 'a channels channels', 'b')]],
  ['GroupNormalization', 0, [node('GroupNormalization', 'a channels channels', 'b', {num_groups: 2})]],
  ['LRN', 0, [node('LRN', 'a', 'b', {size: 3})]],
  ['Softmax', 0, [node('Softmax', 'a', 'b', {axis: 1})]],
  ['a mirror', 0, [node('Pad', 'a pads', 'b', {mode: 'reflect'})]],
  ['an edge', 0, [node('Pad', 'a pads', 'b', {mode: 'edge'})]],
  ['a cubic resize', 0, [node('Resize', 'a - twice', 'b', {mode: 'cubic'})]],
  ['ConvTranspose', 0, [node('ConvTranspose', 'a w channels', 'b', {strides: [2, 2]})]],
  [
    'Split and Concat',
    0,
    [node('Split', 'a', 'p q', {axis: 1, num_outputs: 2}), node('Concat', 'q p', 'b', {axis: 1})],
  ],
  [
    'a shuffle of channels',
    1,
    [
      node('Reshape', 'a groups', 'p'),
      node('Transpose', 'p', 'q', {perm: [0, 2, 1, 3, 4]}),
      node('Reshape', 'q same', 'b'),
    ],
  ],
  [
    'a shuffle of pixels',
    1,
    [node('DepthToSpace', 'a', 'p', {blocksize: 2, mode: 'CRD'}), node('Conv', 'p narrow', 'b')],
  ],
  ['CumSum, which resists', 2, [node('CumSum', 'a last', 'b')]],
  ['CumSum beside a skip', 2, [node('CumSum', 'a last', 'p'), node('Add', 'p a', 'b')]],
])('between convolutions, %s costs %i transposes', async (_, count, middle) => {
  const layer = (from: string, to: string) => [
    node('Conv', `${from} w channels`, `${to}0`, {pads: [1, 1, 1, 1]}),
    node('Relu', `${to}0`, to),
  ];
  const nodes = [...layer('x', 'h'), ...layer('h', 'a'), ...middle, ...layer('b', 'c'), ...layer('c', 'y')];
  const file = onnxFile({inputs: {x: {}}, outputs: ['y'], weights: WEIGHTS, nodes});
  const x = wave(2, 8, 6, 6);
  expect(await programOf(file, toTensor(x))).toMatchObject({left: [], transposes: 2 + count});
  await expectLikePeer(file, {x});
});

test('the heads of attention are merged by one transposition', async () => {
  const nodes = [
    node('Transpose', 'x', 'a', {perm: [0, 2, 1, 3]}),
    node('Reshape', 'a shape', 'b'),
    node('MatMul', 'b w', 'y'),
  ];
  const file = onnxFile({
    inputs: {x: {}},
    outputs: ['y'],
    weights: {shape: longs([1, 5, 12]), w: wave(12, 2)},
    nodes,
  });
  expect((await programOf(file, tf.ones([1, 4, 5, 3]))).transposes).toBe(1);
});

test('arithmetic on shapes folds, so that the model is one program', async () => {
  const nodes = [
    node('Shape', 'x', 'shape'),
    node('Gather', 'shape last', 'width'),
    node('Div', 'width two', 'half'),
    node('Range', 'zero half one', 'steps'),
    node('Unsqueeze', 'half front', 'halves'),
    node('Concat', 'any halves', 'target', {axis: 0}),
    node('Reshape', 'x target', 'rows'),
    node('Cast', 'steps', 'offsets', {to: 1}),
    node('Add', 'rows offsets', 'y'),
  ];
  const weights = {
    last: longs(-1),
    zero: longs(0),
    one: longs(1),
    two: longs(2),
    front: longs([0]),
    any: longs([-1]),
  };
  const file = onnxFile({inputs: {x: {}}, outputs: ['y'], weights, nodes});
  expect((await programOf(file, tf.ones([3, 8]))).left).toEqual([]);
  await expectLikePeer(file, {x: wave(3, 8)});
});

test('a network gives what its Keras twin does, and transposes only its input', async () => {
  const {file, layers} = buildTwins(tf, 'u-net', 32);
  onTestFinished(() => void layers.dispose());
  const x = toTensor(wave(1, 3, 32, 32));
  const {model, transposes} = await programOf(file, x);
  // Its result has one channel, which is a view.
  expect(transposes).toBe(1);
  const [expected] = tf.tidy(() => take(layers.predict(x.transpose([0, 2, 3, 1]))) as any);
  for (let run = 0; run < 2; run++) expectClose(take(model.predict(x))[0].values, expected.values, 1e-4);
});

test('a filter that is laid out as it is read cannot be fed, and one that has other uses can', async () => {
  const open = async (nodes: Node[], outputs: string[]) => {
    const model = await tf.loadGraphModel(
      onnxFile({inputs: {x: {}}, outputs, weights: {w: wave(1, 2, 1, 1)}, nodes}),
    );
    onTestFinished(() => model.dispose());
    return () =>
      tf.tidy(() => take(model.execute({x: tf.ones([1, 2, 1, 1]), w: tf.ones([1, 2, 1, 1])}, 'y'))[0].values);
  };
  expect(await open([node('Conv', 'x w', 'y')], ['y'])).toThrow("no input or node 'w'");
  expect((await open([node('Conv', 'x w', 'y'), node('Neg', 'w', 'z')], ['y', 'z']))()).toEqual([2]);
});
