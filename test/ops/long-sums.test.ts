import * as tf from 'tenonjs';
import {it} from 'vitest';
import {describeBackends} from '../support/backends.js';
import {expectClose} from '../support/closeness.js';

const gradientAt = (shape: number[], f: (x: any) => tf.Tensor) => tf.grad((x) => f(x).sum())(tf.ones(shape));
const total = (x: any, window: [number, number]) =>
  tf.avgPool(x, window, 1, 'valid').mul(window[0] * window[1]);

/** Each adds up about 360,000 tenths, which one float32 accumulator misses by a part in a thousand. */
const SUMS: [string, number[], (tenths: any) => tf.Tensor, number?][] = [
  ['dot', [1_440_000], (x) => tf.dot(x, tf.onesLike(x)).div(4)],
  ['matMul', [5, 360_001], (x) => tf.matMul(x, tf.ones([360_001, 3])), 36_000.1],
  [
    'fused.matMul',
    [1, 360_000],
    (a) => tf.fused.matMul({a, b: tf.ones([360_000, 9]), bias: tf.fill([9], 1000)}),
    37_000,
  ],
  ['avgPool of many channels', [1, 600, 600, 16], (x) => total(x, [600, 600])],
  ['avgPool along a row', [1, 1, 360_000, 1], (x) => total(x, [1, 360_000])],
  ['avgPool down a column', [1, 360_000, 1, 2], (x) => total(x, [360_000, 1])],
  [
    'the gradient of a filter',
    [4, 301, 301, 1],
    (x) => gradientAt([2, 2, 1, 3], (filter) => tf.conv2d(x, filter, 1, 'valid')),
  ],
  [
    'the gradient of a depthwise filter',
    [1, 1, 360_000, 1],
    (x) => gradientAt([1, 1, 1, 1], (filter) => tf.depthwiseConv2d(x, filter, 1, 'same')),
  ],
  [
    'the gradient of a resize',
    [1, 600, 600, 1],
    (x) => gradientAt([1, 1, 1, 1], (pixel) => tf.image.resizeNearestNeighbor(pixel, [600, 600]).mul(x)),
  ],
];

// The cpu backend sums in doubles.
describeBackends(
  'a long sum does not drift',
  () => {
    it.each(SUMS)('in %s', (_, shape, f, expected) => {
      const jitted = tf.jit(f);
      for (const compute of [f, jitted]) {
        const values = compute(tf.fill(shape, 0.1)).dataSync();
        expectClose(
          values,
          Array.from(values, () => expected ?? 36_000),
          1e-4,
        );
      }
      jitted.dispose();
    });
  },
  ['wasm'],
);
