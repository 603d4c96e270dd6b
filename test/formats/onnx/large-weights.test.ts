// Weights that are large enough to stay encoded, and products that run on integers.
import * as tf from 'tenonjs';
import {expect, test} from 'vitest';
import {Draw} from '../../conformance/draw.js';
import {floats, type Node, node, onnxFile, value, type Value, wave} from './build.js';
import {levels, reals} from './cases/drawing.js';
import {expectLikePeer} from './comparing.js';
import {toTensor} from './running.js';

const draw = new Draw('large weights');
const [K, N] = [256, 264];

const scales = (...shape: number[]) => ({
  ...wave(...shape),
  values: Array.from(wave(...shape).values as number[], (v) => 0.02 + v / 100),
});
const nibbles = (type: 'int4' | 'uint4', ...shape: number[]): Value => ({
  type,
  shape,
  raw: Uint8Array.from({length: shape.reduce((a, b) => a * b) / 2}, () => draw.int(0, 255)),
});
const dequantized = (attrs: object, reader = node('MatMul', 'x w', 'y')) => [
  node('DequantizeLinear', 'q s z', 'w', {...attrs}),
  reader,
];
const inBlocks = (bits: number, hasZeros: boolean): [Record<string, Value>, Node[]] => [
  {
    q: levels(draw, 'uint8', [N, K / 32, 4 * bits]),
    s: scales((N * K) / 32),
    z: levels(draw, 'uint8', [N * bits]),
  },
  [node('com.microsoft.MatMulNBits', hasZeros ? 'x q s z' : 'x q s', 'y', {K, N, bits, block_size: 32})],
];

const MODELS: Record<string, [Record<string, Value>, Node[]]> = {
  'int8 by column': [
    {q: levels(draw, 'int8', [K, N]), s: scales(N), z: levels(draw, 'int8', [N])},
    dequantized({axis: 1}),
  ],
  'int8 by row': [
    {q: levels(draw, 'int8', [K, N]), s: scales(K), z: levels(draw, 'int8', [K])},
    dequantized({axis: 0}),
  ],
  'uint8, transposed': [
    {q: levels(draw, 'uint8', [N, K]), s: scales(N), z: levels(draw, 'uint8', [N])},
    dequantized({axis: 0}, node('Gemm', 'x w', 'y', {transB: 1})),
  ],
  'int4 in blocks': [
    {q: nibbles('int4', K, N), s: scales(K / 64, N), z: nibbles('int4', K / 64, N)},
    dequantized({axis: 0, block_size: 64}),
  ],
  'uint4 in blocks of columns': [
    {q: nibbles('uint4', K, N), s: scales(K, N / 8), z: nibbles('uint4', K, N / 8)},
    dequantized({axis: 1, block_size: 8}),
  ],
  'MatMulNBits of 4 bits': inBlocks(4, false),
  'MatMulNBits of 4 bits with zero points': inBlocks(4, true),
  'MatMulNBits of 8 bits with zero points': inBlocks(8, true),
};

test.each(Object.keys(MODELS))("%s gives ONNX Runtime's values", async (name) => {
  const [weights, nodes] = MODELS[name];
  const file = onnxFile({inputs: {x: {}}, outputs: ['y'], weights, nodes});
  for (const rows of [1, 19]) await expectLikePeer(file, {x: reals(draw, [rows, K])});
});

test.each([
  ['MatMul', [3, 5, 64], [64, 40], 1, {}, true],
  ['Gemm', [5, 64], [40, 64], 0, {transB: 1}, true],
  ['Conv', [1, 64, 3, 2], [40, 64, 1, 1], 0, {}, true],
  ['Conv', [1, 64, 3, 3], [40, 64, 1, 1], 0, {strides: [2, 2]}, false],
  ['Gemm', [5, 64], [64, 40], 1, {alpha: 0.5}, false],
  ['MatMul', [5, 40], [40, 64], 0, {}, false],
])(
  '%s of dequantized [%s] and [%s] along %s with %j is on integers: %s',
  async (op, shape, stored, axis, attrs, isFused) => {
    const file = onnxFile({
      inputs: {x: {type: 'uint8'}},
      outputs: ['y'],
      weights: {
        xs: floats(0.05),
        xz: value('uint8', 99),
        q: levels(draw, 'int8', stored),
        s: scales(40),
        z: levels(draw, 'int8', [40]),
        b: wave(40),
      },
      nodes: [
        node('DequantizeLinear', 'x xs xz', 'a'),
        ...dequantized({axis}, node(op, op === 'MatMul' ? 'a w' : 'a w b', 'y', attrs)),
      ],
    });
    const x = levels(draw, 'uint8', shape);
    await expectLikePeer(file, {x});
    const model = await tf.loadGraphModel(file);
    const {kernelNames} = await tf.profile(() => tf.tidy(() => void model.execute(toTensor(x))));
    expect(kernelNames.includes('IntegerMatMul')).toBe(isFused);
    model.dispose();
  },
);
