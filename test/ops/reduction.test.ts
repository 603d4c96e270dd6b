import * as tf from 'tenonjs';
import {expect, it} from 'vitest';
import {describeBackends} from '../support/backends.js';
import {expectClose} from '../support/closeness.js';

describeBackends('long float sums', () => {
  const count = 2_000_000;
  const tenths = (...shape: number[]) => tf.fill(shape, 0.1);

  it.each<[string, () => tf.Tensor]>([
    ['sum', () => tf.sum(tenths(count))],
    ['sum down columns', () => tf.sum(tenths(count, 2), 0).slice(1)],
    ['sum over axes that are apart', () => tf.sum(tenths(count / 4, 2, 4), [0, 2]).slice(1)],
    ['mean', () => tf.mean(tenths(count)).mul(count)],
    ['cumsum', () => tf.cumsum(tenths(count)).slice(count - 1)],
    ['unsortedSegmentSum', () => tf.unsortedSegmentSum(tenths(count), tf.zeros([count], 'int32'), 1)],
    ['scatterND', () => tf.scatterND(tf.zeros([count, 1], 'int32'), tenths(count), [1])],
    [
      'bincount',
      () => tf.bincount(tf.zeros([count], 'int32') as tf.Tensor1D, tenths(count) as tf.Tensor1D, 1),
    ],
    ['the gradient of a broadcast', () => tf.grad((x) => tenths(count).mul(x))(1)],
  ])('stay accurate in %s', (_, total) => expectClose(total().dataSync(), [count / 10], 2e-5));

  it('stay accurate in softmax', () => {
    const logits = tf.concat([tf.zeros([1]), tf.fill([count], Math.log(0.1))]);
    expectClose(
      tf
        .softmax(logits)
        .slice(0, 1)
        .mul(1 + count / 10)
        .dataSync(),
      [1],
      5e-5,
    );
  });

  it('stay infinite once they are', () => {
    const values = tf.concat([tf.tensor([Infinity]), tf.ones([2000])]);
    expect(tf.unsortedSegmentSum(values, tf.zeros([2001], 'int32'), 1).arraySync()).toEqual([Infinity]);
  });
});

describeBackends('reductions', () => {
  it('give what TensorFlow gives over no elements', () => {
    const results = [tf.sum, tf.prod, tf.mean, tf.max, tf.min, tf.logSumExp].map((f) =>
      f(tf.ones([0])).arraySync(),
    );
    expect(results).toEqual([0, 1, NaN, -Infinity, Infinity, -Infinity]);
    expect(tf.max(tf.ones([0, 2], 'int32'), 0).arraySync()).toEqual([-(2 ** 31), -(2 ** 31)]);
  });

  it('keep int32 exact, and wrap as it does', () => {
    const ints = (...values: number[]) => tf.tensor1d(values, 'int32');
    expect(tf.sum(ints(2 ** 24, 1)).arraySync()).toBe(2 ** 24 + 1);
    expect(tf.prod(ints(2 ** 30 + 1, 2 ** 30 + 1)).arraySync()).toBe(-(2 ** 31) + 1);
    expect(tf.argMax(ints(2 ** 24, 2 ** 24 + 1)).arraySync()).toBe(1);
  });

  it('meet NaN and infinities alike wherever they stand', () => {
    for (const place of [0, 1, 18, 36]) {
      const x = tf.tensor(
        Array.from({length: 37}, (_, index) => (index === place ? NaN : -Math.abs(index - 5))),
      );
      expect([tf.max(x), tf.min(x), tf.argMax(x)].map((y) => y.arraySync())).toEqual([NaN, NaN, 5]);
    }
    expect(
      tf
        .logSumExp(
          [
            [Infinity, 0],
            [-Infinity, -Infinity],
          ],
          1,
        )
        .arraySync(),
    ).toEqual([Infinity, -Infinity]);
    expect(tf.softmax([-Infinity, 3]).arraySync()).toEqual([0, 1]);
  });

  it('add complex numbers', () => {
    const z = tf.complex(
      [
        [1, 2],
        [3, 4],
      ],
      [
        [5, 6],
        [7, 8],
      ],
    );
    expect([...tf.sum(z, -1).dataSync()]).toEqual([3, 11, 7, 15]);
    expect([...tf.mean(z).dataSync()]).toEqual([2.5, 6.5]);
    expect([...tf.cumsum(z, -1).dataSync()]).toEqual([1, 5, 3, 11, 3, 7, 7, 15]);
  });

  it('take any axis for softmax, and any pair for a matrix norm', () => {
    expectClose(
      tf
        .softmax(
          tf.log([
            [1, 6],
            [3, 2],
          ]),
          0,
        )
        .dataSync(),
      [0.25, 0.75, 0.75, 0.25],
    );
    const x = tf.tensor([1, -2, 3, 4], [2, 1, 2]);
    expect([tf.norm(x, 1, [0, -1]).arraySync(), tf.norm(x, 1, [-1, 0]).arraySync()]).toEqual([[6], [7]]);
  });
});

describeBackends('gradients of reductions and scans', () => {
  const gradientOf = (f: (x: tf.Tensor) => tf.Tensor, x: number[]) => tf.grad(f)(x).arraySync();

  it('are shared equally among ties, as in TensorFlow', () => {
    expect(gradientOf(tf.max, [3, 1, 3])).toEqual([0.5, 0, 0.5]);
  });

  it('are right at zeros', () => {
    expect(gradientOf(tf.prod, [2, 0, 3])).toEqual([0, 6, 0]);
    // The sum of the running products is a + ab + abc.
    expect(gradientOf(tf.cumprod, [2, 0, 3])).toEqual([1, 8, 0]);
  });

  it('can be differentiated again', () => {
    expect(gradientOf(tf.grad(tf.prod), [2, 0, 3])).toEqual([3, 5, 2]);
    expect(gradientOf(tf.grad(tf.cumprod), [2, 0, 3])).toEqual([4, 6, 2]);
    expect(
      gradientOf(
        tf.grad((x) => tf.gather(x, [1, 1]).square()),
        [5, 7],
      ),
    ).toEqual([0, 4]);
    // The first probability p of two has the second derivative p(1 - p)(1 - 2p).
    const slope = (x: tf.Tensor) =>
      tf
        .grad((logits) => tf.softmax(logits).slice(0, 1))(x)
        .slice(0, 1);
    expectClose(
      tf
        .grad(slope)([0, Math.log(3)])
        .dataSync(),
      [3 / 32, -3 / 32],
    );
  });
});
