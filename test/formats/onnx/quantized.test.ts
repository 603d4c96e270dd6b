import * as tf from 'tenonjs';
import {afterEach, describe, expect, test} from 'vitest';
import {Draw} from '../../conformance/draw.js';
import {take} from '../../graph/build.js';
import {floats, node, onnxFile, value, type Value} from './build.js';
import {type Call, levels, modelOf, reals, whole} from './cases/drawing.js';
import {runInPeer} from './peer.js';
import {runEveryWay, toTensor} from './running.js';

const draw = new Draw('quantized');

/** A model whose first input is fed, and whose others are weights. */
function fileOf(op: string, [x, ...rest]: Value[], attrs = {}) {
  const weights = Object.fromEntries(rest.map((weight, at) => [`w${at}`, weight]));
  const nodes = [node(op, `x ${Object.keys(weights).join(' ')}`, 'y', attrs)];
  return onnxFile({inputs: {x}, weights, outputs: ['y'], nodes});
}

afterEach(() => tf.env().set('COMPILE', true));

describe.each(['wasm', 'cpu'])('on %s', (backend) => {
  test.each([
    ['MatMulInteger', [3, 9000], [9000, 5]],
    ['ConvInteger', [1, 200, 10, 10], [16, 200, 3, 3]],
    ['ConvInteger', [1, 3, 33, 33], [2, 3, 32, 32]],
  ])('%s of [%s] and [%s] is exact far beyond 2^24', async (op, ...shapes) => {
    await tf.setBackend(backend);
    const [x, weights] = shapes.map((shape) => whole(draw, 'uint8', shape, 240, 255));
    const file = fileOf(op, [x, weights]);
    const [{values}] = await runInPeer(file, {x});
    expect(values[0]).toBeGreaterThan(2 ** 26);
    for (const [y] of await runEveryWay(file, {x})) expect([...y.values]).toEqual(values);
  });
});

const BLOCKS = {K: 64, N: 32, bits: 4, block_size: 32};

test.each<[string, Value, Uint8Array]>(
  Object.entries({
    MatMulInteger: [levels(draw, 'uint8', [1, 64]), levels(draw, 'int8', [64, 32])],
    ConvInteger: [levels(draw, 'uint8', [1, 64, 1, 1]), levels(draw, 'uint8', [32, 64, 1, 1])],
    'com.microsoft.MatMulNBits': [
      reals(draw, [1, 64]),
      levels(draw, 'uint8', [32, 2, 16]),
      reals(draw, [64]),
    ],
  })
    .map(([op, inputs]): [string, Value, Uint8Array] => [
      op,
      inputs[0],
      fileOf(op, inputs, op.endsWith('Bits') ? BLOCKS : {}),
    ])
    .concat([
      [
        'DequantizeLinear',
        reals(draw, [1, 64]),
        onnxFile({
          inputs: {x: {}},
          weights: {levels: levels(draw, 'int8', [64, 32]), scale: floats(0.1)},
          outputs: ['y'],
          nodes: [node('DequantizeLinear', 'levels scale', 'w'), node('MatMul', 'x w', 'y')],
        }),
      ],
    ]),
)('%s decodes its weights at the first run only, also without the compiler', async (_, feed, file) => {
  await tf.setBackend('wasm');
  tf.env().set('COMPILE', false);
  const [model, x] = [await tf.loadGraphModel(file), toTensor(feed)];
  const makesMatrix = async () => {
    const before = tf.memory().numBytes;
    const {kernels} = await tf.profile(() => void take(model.execute(x)));
    const made = kernels.filter(({name}) => name !== 'Reshape').flatMap(({outputShapes}) => outputShapes);
    expect(tf.memory().numBytes).toBe(before);
    return made.some((shape) => tf.util.sizeFromShape(shape) >= 64 * 32);
  };
  const buffers = tf.memory().numDataBuffers;
  await makesMatrix();
  expect(await makesMatrix()).toBe(false);
  expect(tf.memory().numDataBuffers).toBeLessThanOrEqual(buffers + 1);
  model.dispose();
  x.dispose();
});

test('weights that are fed in place of stored ones are decoded anew', async () => {
  const model = await tf.loadGraphModel(
    fileOf('MatMulInteger', [value('uint8', [[2]]), value('uint8', [[3]])]),
  );
  const [x, w0] = [2, 5].map((each) => toTensor(value('uint8', [[each]])));
  expect([{x}, {x, w0}, {x}].map((feeds) => take(model.execute(feeds))[0].values[0])).toEqual([6, 10, 6]);
  model.dispose();
  tf.dispose([x, w0]);
});

const [row, cache] = [reals(draw, [1, 1, 8]), reals(draw, [1, 1, 2, 8])];
const grouped = (last: number, total: number) => [
  row,
  row,
  row,
  cache,
  cache,
  value('int32', [last]),
  value('int32', total),
];
const HEADS = {num_heads: 1, kv_num_heads: 1};

test.each<[string, Call, RegExp]>([
  [
    'DequantizeLinear',
    {inputs: [levels(draw, 'int8', [2, 3]), floats([1, 2])]},
    /must have the shape \[3\], but have \[2\]/,
  ],
  [
    'MatMulInteger',
    {inputs: [levels(draw, 'int8', [2, 3]), levels(draw, 'int8', [4, 2])]},
    /\[2,3\] and \[4,2\]/,
  ],
  [
    'com.microsoft.MatMulNBits',
    {inputs: [row, levels(draw, 'uint8', [9]), floats([1])], attrs: {...BLOCKS, N: 2 ** 30}},
    /weights must have/,
  ],
  [
    'com.microsoft.MatMulNBits',
    {inputs: [row, levels(draw, 'uint8', [9]), floats([1])], attrs: {...BLOCKS, bits: 3}},
    /3 bits/,
  ],
  ['com.microsoft.MultiHeadAttention', {inputs: [row, row, row], attrs: {num_heads: 3}}, /cut into 3 heads/],
  ['com.microsoft.GroupQueryAttention', {inputs: grouped(9, 10), attrs: HEADS}, /1 new and 2 past steps/],
  [
    'com.microsoft.GroupQueryAttention',
    {inputs: grouped(2, 2 ** 27), attrs: HEADS},
    /1 new and 2 past steps/,
  ],
  [
    'com.microsoft.GroupQueryAttention',
    {inputs: [...grouped(2, 3), ...new Array(5).fill(false), floats(1)], attrs: HEADS},
    /k_scale/,
  ],
  [
    'com.microsoft.Attention',
    {inputs: [row, reals(draw, [8, 6])], attrs: {num_heads: 1, do_rotary: 1}},
    /do_rotary=1 is not supported/,
  ],
])('%s refuses what it cannot honour, case %#', async (op, call, message) => {
  const {file, feeds} = modelOf(draw, op, call);
  await expect(runEveryWay(file, feeds)).rejects.toThrow(message);
});
