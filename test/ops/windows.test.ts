import fc from 'fast-check';
import * as tf from 'tenonjs';
import {expect, it} from 'vitest';
import {loadTfjs} from '../../peers/index.mjs';
import {Draw} from '../conformance/draw.js';
import {lostEdges} from '../support/crop-edges.js';
import {describeBackends} from '../support/backends.js';
import {expectClose} from '../support/closeness.js';

const tfjs = await loadTfjs('cpu');

/** Draws a call, and makes it with either library. `t` gives a random tensor. */
type Program = (tf: any, draw: Draw, t: (...shape: number[]) => any) => any;

const pair = (draw: Draw, low: number, high: number) => [draw.int(low, high), draw.int(low, high)];
const images = (draw: Draw, channels = draw.pick([1, 3, 5, 18])) => [
  draw.int(1, 2),
  ...pair(draw, 5, 9),
  channels,
];
const padding = (draw: Draw) =>
  draw.pick([
    'same',
    'valid',
    [
      [0, 0],
      [1, 0],
      [0, 1],
      [0, 0],
    ],
  ]);
const sum = (tf: any, f: (...xs: any[]) => any, xs: any[]) => [
  f(...xs),
  ...tf.grads((...args: any[]) =>
    f(...args)
      .square()
      .sum(),
  )(xs),
];
const activation = (draw: Draw) => draw.pick(['linear', 'relu', 'relu6', 'elu', 'sigmoid', 'leakyrelu']);

// The draws keep to what TensorFlow.js gets right. windows-tensorflow.test.ts has the rest.
const programs: Record<string, Program> = {
  conv2d(tf, draw, t) {
    const [shape, strides, pad] = [images(draw), pair(draw, 1, 2), padding(draw)];
    return sum(tf, (x, k) => tf.conv2d(x, k, strides, pad), [
      t(...shape),
      t(...pair(draw, 2, 4), shape[3], draw.int(1, 9)),
    ]);
  },
  depthwiseConv2d(tf, draw, t) {
    const [shape, strides, pad] = [images(draw), pair(draw, 1, 2), padding(draw)];
    return sum(tf, (x, k) => tf.depthwiseConv2d(x, k, strides, pad), [
      t(...shape),
      t(...pair(draw, 2, 4), shape[3], draw.int(1, 2)),
    ]);
  },
  conv3d(tf, draw, t) {
    const [stride, pad] = [draw.int(1, 2), draw.pick(['same', 'valid'])];
    return sum(tf, (x, k) => tf.conv3d(x, k, stride, pad), [
      t(1, 3, ...pair(draw, 3, 5), 2),
      t(2, ...pair(draw, 2, 3), 2, 3),
    ]);
  },
  conv2dTranspose: (tf, draw, t) =>
    tf.conv2dTranspose(
      t(2, 3, 4, 3),
      t(...pair(draw, 2, 4), 2, 3),
      [2, draw.int(5, 6), draw.int(7, 8), 2],
      2,
      'same',
    ),
  'fused.conv2d': (tf, draw, t) =>
    tf.fused.conv2d({
      x: t(...images(draw, 3)),
      filter: t(3, 2, 3, 4),
      bias: t(4),
      strides: 1,
      pad: padding(draw),
      activation: activation(draw),
      leakyreluAlpha: 0.1,
    }),
  'fused.matMul'(tf, draw, t) {
    const options = {activation: activation(draw), transposeB: draw.chance(), leakyreluAlpha: 0.1};
    return sum(tf, (a, b, bias) => tf.fused.matMul({a, b, bias, ...options}), [
      t(draw.int(1, 6), 4),
      t(4, 4),
      t(4),
    ]);
  },
  maxPool(tf, draw, t) {
    const window = [pair(draw, 2, 4), pair(draw, 1, 2), padding(draw)];
    return sum(tf, (x) => tf.maxPool(x, ...window), [t(...images(draw))]);
  },
  avgPool: (tf, draw, t) =>
    tf.avgPool(t(...images(draw)), draw.int(3, 4), draw.int(1, 2), 1, draw.pick(['floor', 'round', 'ceil'])),
  pool: (tf, draw, t) =>
    tf.pool(t(...images(draw)), 2, draw.pick(['max', 'avg']), draw.pick(['same', 'valid']), pair(draw, 1, 3)),
  batchNorm: (tf, draw, t) =>
    sum(tf, (...args) => tf.batchNorm(...args, 0.01), [
      t(...images(draw, 3)),
      t(3),
      t(3).abs().add(0.2),
      t(3),
      t(3),
    ]),
  localResponseNormalization: (tf, draw, t) =>
    tf.localResponseNormalization(t(...images(draw)), draw.int(0, 4), 2, 0.5, draw.pick([0.5, 0.75, 0.3])),
  resizeBilinear: (tf, draw, t) =>
    tf.image.resizeBilinear(t(...images(draw)), pair(draw, 1, 15), ...draw.pick([[], [true], [false, true]])),
  cropAndResize: (tf, draw, t) =>
    tf.image.cropAndResize(
      t(...images(draw)),
      t(2, 4).mul(0.6).add(0.5),
      [0, 0],
      pair(draw, 1, 6),
      draw.pick(['bilinear', 'nearest']),
      7,
    ),
  rotateWithOffset: (tf, draw, t) =>
    tf.image.rotateWithOffset(t(...images(draw, 4)), 6 * draw.random(), [1, 2, 3], [0.3, 0.6]),
  threshold: (tf, draw, t) =>
    tf.image.threshold(t(6, 7, 3).add(1).mul(127).toInt(), 'binary', draw.chance(), draw.random()),
  nonMaxSuppression: (tf, draw, t) =>
    tf.image.nonMaxSuppression(t(30, 4), t(30), draw.int(0, 20), draw.random(), -0.5),
  qr: (tf, draw, t) => tf.linalg.qr(t(...pair(draw, 1, 5)), draw.chance()),
  gramSchmidt: (tf, draw, t) => tf.linalg.gramSchmidt(t(draw.int(1, 4), 6)),
  basicLSTMCell: (tf, _draw, t) => tf.basicLSTMCell(t(), t(5, 12), t(12), t(2, 2), t(2, 3), t(2, 3)),
};

function runWith(library: any, program: Program, seed: number): {shape: number[]; values: number[]}[] {
  const draw = new Draw(`${seed}`);
  const t = (...shape: number[]) =>
    library.tensor(draw.tensor(shape, 'float32', {low: -1, high: 1, awkward: false}).values, shape);
  let results: any[] = [];
  library.tidy(
    () =>
      void (results = [program(library, draw, t)]
        .flat()
        .map((y) => ({shape: y.shape, values: y.dataSync()}))),
  );
  return results;
}

describeBackends('windows, images and matrices', () => {
  it.each(Object.keys(programs))('%s gives what TensorFlow.js gives', (name) => {
    fc.assert(
      fc.property(fc.noShrink(fc.nat()), (seed) => {
        const [actual, expected] = [tf, tfjs].map((library) => runWith(library, programs[name], seed));
        expect(actual.map(({shape}) => shape)).toEqual(expected.map(({shape}) => shape));
        expected.forEach(({values}, index) => expectClose(actual[index].values, values, 5e-4));
      }),
      {seed: 1, numRuns: Number(process.env.ROUNDS ?? 8)},
    );
  });

  it('refuse bad geometry, naming the op and the values', () => {
    const [x, filter] = [tf.ones<tf.Rank.R4>([1, 3, 3, 3]), tf.ones<tf.Rank.R4>([3, 3, 4, 2])];
    expect(() => tf.conv2d(x, filter, 1, 'same')).toThrow(
      'conv2d: the input has 3 channels but the filter expects 4 (input [1,3,3,3], filter [3,3,4,2]).',
    );
    expect(() => tf.maxPool(x, 7, 1, 'valid')).toThrow(/^maxPool: a filter of size \[7,7\].*\[1,3,3,3\]/);
    expect(() => tf.maxPool(x, 1e6, 1, 'same')).toThrow(/^maxPool: a filter of size \[1000000,/);
    expect(() => tf.maxPool(x, 2, 1e7, 1e10)).toThrow(/^maxPool: .* padding 10000000000/);
    expect(() => tf.maxPool(x, 2, 2 ** 32, 'same')).toThrow(/^maxPool: the strides .* got 4294967296/);
    expect(() => tf.avgPool(x, 2, 0, 'same')).toThrow(/^avgPool: the strides .* got 0/);
    expect(() => tf.avgPool(x, 2, 1, -1)).toThrow(/^avgPool: the padding .* got -1/);
    expect(() => tf.conv2dTranspose(x, tf.ones([2, 2, 1, 3]), [1, 9, 9, 1], 1, 'same')).toThrow(
      /\[1,9,9,3\].*\[1,3,3,3\]/,
    );
    expect(() => tf.image.resizeBilinear(x, [2.5, 2])).toThrow(/^resizeBilinear: .*\[2.5,2\]/);
    expect(() => tf.einsum('ij,jk->ik', tf.ones([2, 3]), tf.ones([2, 2]))).toThrow(
      /^einsum: axis 0 of \[2,2\] must have length 3/,
    );
  });

  it.each(['bilinear', 'nearest'])('keep the edges of an image in a %s crop of any size', async (method) => {
    expect(await lostEdges(tf, method)).toEqual([]);
  });

  it('refuse a box in an image that the batch lacks, and go on working', () => {
    const crop = (index: number) =>
      tf.image.cropAndResize(tf.ones([2, 2, 2, 1]), [[0, 0, 1, 1]], [index], [1, 1]);
    expect(() => crop(2)).toThrow('cropAndResize: the box index 2 is not one of a batch of 2 images.');
    expect(() => crop(-1)).toThrow('the box index -1');
    expect([...crop(1).dataSync()]).toEqual([1]);
  });

  it('let the caller dispose the inputs of an asynchronous suppression at once', async () => {
    const [boxes, scores] = [
      tf.tensor2d([0, 0, 1, 1, 0, 0, 1, 1.1, 3, 3, 4, 4], [3, 4]),
      tf.tensor1d([0.5, 0.9, 0.1]),
    ];
    const pending = tf.image.nonMaxSuppressionAsync(boxes, scores, 3);
    tf.dispose([boxes, scores]);
    expect([...(await pending).dataSync()]).toEqual([1, 2]);
  });
});
