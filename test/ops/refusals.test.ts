import * as tf from 'tenonjs';
import {expect, test} from 'vitest';

const q = () => tf.ones([2, 2]);
const ids = () => tf.tensor([[2 ** 24 + 1]], undefined, 'int32');

test.each<[RegExp, () => unknown]>([
  [
    /gives 4 channels, but the pointwise filter takes 2/,
    () => tf.separableConv2d(tf.ones([1, 3, 3, 4]), tf.ones([1, 1, 4, 1]), tf.ones([1, 1, 2, 4]), 1, 'same'),
  ],
  [/options must be an object/, () => tf.attention(q(), q(), q(), true as any)],
  [/scale must be a finite number/, () => tf.attention(q(), q(), q(), {scale: tf.scalar(1) as any})],
  [
    /a pair of numbers/,
    () => tf.layers.randomBrightness({factor: [0.2] as any}).apply(tf.ones([1, 2, 2, 3]), {training: true}),
  ],
  [
    /dtype 'int32'/,
    () => tf.sequential({layers: [tf.layers.hashing({numBins: 9, inputShape: [1]})]}).predict(ids()),
  ],
  [/a list of names/, () => tf.train.adamw(0.1).configure({excludeFromWeightDecay: 'bias' as any})],
])('an argument that would give a wrong value is refused: %s', (message, call) =>
  expect(call).toThrow(message),
);
