import * as tf from 'tenonjs';
import {expect, it} from 'vitest';
import {sharedRuntime} from '../../src/backends/wasm/runtime/runtime.js';
import {moduleCount} from '../../src/backends/wasm/runtime/module.js';
import {describeBackends} from '../support/backends.js';

/** A forward and a backward pass, in which nearly every length follows from `step`. */
function train(step: number) {
  const [height, width, depth] = [5 + (step % 23), 5 + (step % 29), 2 + (step % 19)];
  const loss = (image: tf.Tensor, filter: tf.Tensor) => {
    const features = tf.maxPool(
      tf.relu(tf.conv2d(image as tf.Tensor4D, filter as tf.Tensor4D, 1, 'same')),
      2,
      2,
      'valid',
    );
    const rows = tf.image.resizeBilinear(features, [height, width]).reshape([-1, depth]);
    const joined = tf.concat(
      [
        rows,
        tf.pad(rows.reverse(0), [
          [0, 0],
          [1, 1],
        ]),
      ],
      1,
    );
    const scores = tf.softmax(tf.matMul(joined.transpose(), joined).add(joined.mean(0)).tanh());
    return tf.topk(tf.gather(scores, scores.argMax(1)).cumsum(1), 2).values.sum();
  };
  tf.tidy(() => void tf.grads(loss)([tf.ones([2, height, width, 3]), tf.ones([3, 3, 3, depth])]));
}

describeBackends(
  'eager calls',
  () => {
    it('compile nothing and hold no more memory for new shapes, once warm', () => {
      const usage = () => ({
        modules: moduleCount(),
        bytes: sharedRuntime().heap.ints.byteLength,
        buffers: tf.memory().numDataBuffers,
      });
      // Machine code has a variant of a routine for each width of vector.
      for (let step = 0; step < 210; step++) train(step);
      train(23 * 29 * 19 - 1);
      const warm = usage();
      for (let step = 210; step < 360; step++) train(step);
      expect(usage()).toEqual(warm);
    });

    it('tell apart calls that differ in one attribute or dtype, however often they alternate', () => {
      const paddings = [[1, 0]];
      for (let round = 0; round < 3; round++) {
        for (const value of [0, -0, 1e-9, NaN])
          expect(tf.pad([5], paddings, value).arraySync()).toEqual([Math.fround(value), 5]);
        expect(tf.pad(tf.tensor([5], [1], 'int32'), paddings, 2).arraySync()).toEqual([2, 5]);
        expect(tf.pad([5], paddings, 2).arraySync()).toEqual([2, 5]);
        paddings[0].reverse();
        expect(tf.pad([5], paddings, 2).arraySync()).toEqual([5, 2]);
        paddings[0].reverse();
      }
    });

    it('use the weights of each call, though they keep what they pack', () => {
      const image = tf.ones([1, 4, 4, 8]) as tf.Tensor4D;
      const filters = [1, 2].map((value) => tf.fill([1, 1, 8, 8], value) as tf.Tensor4D);
      const results = [0, 1, 0, 1].map((which) => tf.conv2d(image, filters[which], 1, 'same').dataSync()[0]);
      expect(results).toEqual([8, 16, 8, 16]);
    });
  },
  ['wasm'],
);
