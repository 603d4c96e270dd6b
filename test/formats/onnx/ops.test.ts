import * as tf from 'tenonjs';
import {expect, test} from 'vitest';
import {describeBackends} from '../../support/backends.js';
import {float, floats, longs, node, onnxFile, TYPES, value, type Value, wave} from './build.js';
import {type Call, expectLikePeer, modelOf} from './comparing.js';
import {Dice, DRAWS} from './draws.js';
import {runEveryWay} from './running.js';

const SEEDS = Number(process.env.SEEDS ?? 4);

describeBackends('ONNX ops', (backend) => {
  test.each(Object.keys(DRAWS))('%s does what ONNX Runtime does', async (op) => {
    for (let seed = 0; seed < SEEDS; seed++) {
      const call = {op, ...DRAWS[op](new Dice(`${op} ${backend} ${seed}`))};
      await expectLikePeer(...modelOf(call)).catch((cause) => {
        throw new Error(`${JSON.stringify(call.attrs)}, seed ${seed}: ${cause.message}`, {cause});
      });
    }
  });
});

async function valuesOf(call: Call) {
  const [first, ...later] = await runEveryWay(...modelOf(call));
  for (const outputs of later) expect(outputs).toEqual(first);
  return first[0].values;
}

test.each<[string, Call]>([
  [
    'an empty slice with steps',
    {op: 'Slice', inputs: [wave(2, 5), longs([1, 4]), longs([1, 0]), longs([0, 1]), longs([1, -2])]},
  ],
  ['a bound of opset 7', {op: 'Clip', opset: 7, inputs: [wave(9)], attrs: {max: 0.5}}],
  ['pads of opset 7', {op: 'Pad', opset: 7, inputs: [wave(2, 2)], attrs: {pads: [0, 1, 1, 0], value: 2.5}}],
  [
    'a slice of opset 7',
    {op: 'Slice', opset: 7, inputs: [wave(3, 4)], attrs: {starts: [1], ends: [-1], axes: [1]}},
  ],
  [
    'a split of opset 7',
    {op: 'Split', opset: 7, inputs: [wave(3, 4)], attrs: {split: [1, 3], axis: 1}, outputs: 2},
  ],
  [
    'statistics for each place',
    {
      op: 'BatchNormalization',
      opset: 7,
      inputs: [wave(2, 2, 1), ...[1, 2, 3, 4].map((n) => floats([[n], [2 * n]]))],
      attrs: {spatial: 0},
    },
  ],
  [
    'groups of channels',
    {op: 'GroupNormalization', opset: 21, inputs: [wave(2, 4, 3), wave(4), wave(4)], attrs: {num_groups: 2}},
  ],
  ['a power of integers', {op: 'Pow', inputs: [longs([2, -3, 7]), longs([20, 3, 11])]}],
  ['a cast towards zero', {op: 'Cast', inputs: [floats([-1.7, 1.7, 0.2])], attrs: {to: TYPES.int64}}],
  ['a mean of integers', {op: 'ReduceMean', inputs: [value('int32', [-7, 2, 1])]}],
  ['strings', {op: 'Gather', inputs: [value('string', ['a', 'é', '']), longs([-2, 0])]}],
  [
    'the parameters of activations',
    {
      op: 'LSTM',
      inputs: [wave(3, 1, 2), wave(1, 8, 2), wave(1, 8, 2)],
      attrs: {
        hidden_size: 2,
        activations: ['HardSigmoid', 'Tanh', 'LeakyRelu'],
        activation_alpha: [0.3, 0.1],
        activation_beta: [0.4],
      },
    },
  ],
])('%s: as in ONNX Runtime', (_, call) => expectLikePeer(...modelOf(call)));

test('a cast to float16 rounds, and overflows', async () => {
  const inputs = [floats([1 + 2 ** -11, 1 + 2 ** -10, 70000])];
  expect(await valuesOf({op: 'Cast', inputs, attrs: {to: TYPES.float16}})).toEqual([
    1,
    1 + 2 ** -10,
    Infinity,
  ]);
});

test('a crop applies also where an axis keeps its length', async () => {
  const inputs = [floats([0, 10, 20]), floats([0, 0.5]), floats([1])];
  const attrs = {mode: 'linear', coordinate_transformation_mode: 'tf_crop_and_resize'};
  expect(await valuesOf({op: 'Resize', inputs, attrs})).toEqual([0, 5, 10]);
});

test('a recurrent layer with the batch first is the same one, transposed', async () => {
  const weights = {w: wave(2, 9, 2), r: wave(2, 9, 3), h: wave(2, 2, 3)};
  const attrs = {hidden_size: 3, direction: 'bidirectional'};
  const file = (nodes) => onnxFile({inputs: {x: {}}, outputs: ['y', 'last'], weights, nodes});
  const swap = (from: string, to: string, perm = [1, 0, 2]) => node('Transpose', from, to, {perm});
  const x = wave(2, 4, 2);
  const timeFirst = [
    swap('x', 'a'),
    swap('h', 'b'),
    node('GRU', 'a w r - - b', 'c d', attrs),
    swap('c', 'y', [2, 0, 1, 3]),
    swap('d', 'last'),
  ];
  const [expected] = await runEveryWay(file(timeFirst), {x});
  const typed = expected.map((output) => ({...output, type: 'float32'}) as Value);
  await expectLikePeer(file([node('GRU', 'x w r - - h', 'y last', {...attrs, layout: 1})]), {x}, typed);
});

test('random ops draw anew on each run, in a sequence that the seed fixes', async () => {
  const draw = (seed: number) =>
    runEveryWay(
      ...modelOf({
        op: 'RandomUniformLike',
        inputs: [wave(50)],
        attrs: {seed: float(seed), low: float(2), high: float(3)},
      }),
    );
  const runs = await draw(1);
  expect(new Set(runs.map(([{values}]) => `${values}`)).size).toBe(runs.length);
  expect(runs.flatMap(([{values}]) => values as number[]).every((each) => each >= 2 && each <= 3)).toBe(true);
  expect(await draw(1)).toEqual(runs);
  expect(await draw(2)).not.toEqual(runs);
});

test.each<[RegExp, Call]>([
  [/'y0' \(Relu\).*attribute gain=7/, {op: 'Relu', inputs: [wave(2)], attrs: {gain: 7}}],
  [
    /mode=area is not one of nearest, linear, cubic/,
    {op: 'Resize', inputs: [wave(2), undefined, floats([2])], attrs: {mode: 'area'}},
  ],
  [/mode=__proto__/, {op: 'Pad', inputs: [wave(2), longs([1, 1])], attrs: {mode: '__proto__'}}],
  [
    /must have 4 channels, for 2 groups of 2/,
    {op: 'Conv', inputs: [wave(1, 2, 3), wave(2, 2, 1)], attrs: {group: 2}},
  ],
  [/index 2 is not on an axis of length 2/, {op: 'Gather', inputs: [wave(2), longs(2)]}],
  [/index -?\d/, {op: 'Gather', inputs: [wave(2), longs([0, -3])]}],
  [/float8e4m3fn is not supported/, {op: 'Cast', inputs: [wave(2)], attrs: {to: TYPES.float8e4m3fn}}],
  [/from or to strings/, {op: 'Cast', inputs: [wave(2)], attrs: {to: TYPES.string}}],
])('an error says %s', (message, call) => expect(runEveryWay(...modelOf(call))).rejects.toThrow(message));

test('registerOp adds an op of a domain', async () => {
  tf.registerOp('com.acme.Scale', ({inputs: [x], attrs}) => tf.mul(x, attrs.by as number));
  try {
    expect(await valuesOf({op: 'com.acme.Scale', inputs: [floats([1, 2])], attrs: {by: 3}})).toEqual([3, 6]);
  } finally {
    tf.deregisterOp('com.acme.Scale');
  }
});
