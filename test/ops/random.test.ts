import fc from 'fast-check';
import * as tf from 'tenonjs';
import {expect, it} from 'vitest';
import {loadTfjs} from '../../peers/index.mjs';
import {describeBackends} from '../support/backends.js';
import {expectClose} from '../support/closeness.js';

const tfjs = await loadTfjs();

const seeded: Record<string, (library, seed: number) => tf.Tensor> = {
  randomUniform: (lib, seed) => lib.randomUniform([99], -3, 8, 'float32', seed),
  'randomUniform with a text seed': (lib, seed) => lib.randomUniform([99], 0, 1, 'float32', `é${seed}`),
  randomUniformInt: (lib, seed) => lib.randomUniformInt([99], -5, 50, seed),
  randomNormal: (lib, seed) => lib.randomNormal([99], 1, 3, 'float32', seed),
  'randomNormal of integers': (lib, seed) => lib.randomNormal([99], 1, 30, 'int32', seed),
  randomStandardNormal: (lib, seed) => lib.randomStandardNormal([99], 'float32', seed),
  truncatedNormal: (lib, seed) => lib.truncatedNormal([999], 1, 3, 'float32', seed),
  'truncatedNormal of integers': (lib, seed) => lib.truncatedNormal([999], 0.3, 1.7, 'int32', seed),
  randomGamma: (lib, seed) => lib.randomGamma([999], 2.5, 3, 'float32', seed),
  'randomGamma of a small shape': (lib, seed) => lib.randomGamma([999], 0.3, 1, 'float32', seed),
  multinomial: (lib, seed) =>
    lib.multinomial(
      [
        [1, 0, -1, 2],
        [0, 0, 3, 1],
      ],
      30,
      seed,
    ),
  'multinomial of probabilities': (lib, seed) => lib.multinomial([0.2, 0.5, 0.3], 30, seed, true),
  dropout: (lib, seed) => lib.dropout(lib.range(0, 60).reshape([3, 4, 5]), 0.3, [3, null, 1], seed),
};

describeBackends('random ops', () => {
  it.each(Object.entries(seeded))("%s gives TensorFlow.js's sequence", (_, draw) => {
    const seeds = fc.oneof(fc.integer({min: 1}), fc.double({min: 0.01, max: 1, noNaN: true}));
    fc.assert(
      fc.property(seeds, (seed) => expectClose(draw(tf, seed).dataSync(), draw(tfjs, seed).dataSync())),
      {seed: 1, numRuns: 8},
    );
  });

  it('take 0 as a seed', () => {
    const draw = () => tf.randomNormal([4], 0, 1, 'float32', 0).arraySync();
    expect(draw()).toEqual(draw());
  });

  it('draw the rows of an unseeded multinomial independently', () => {
    const [first, second] = tf.multinomial(tf.zeros([2, 100]) as tf.Tensor2D, 50).arraySync();
    expect(first).not.toEqual(second);
  });

  it('reach both ends of a range of negative integers, and not its limit', () => {
    expect(new Set(tf.randomUniformInt([500], -3, 0).dataSync())).toEqual(new Set([-3, -2, -1]));
  });

  it('draw anew on each run of a compiled function', () => {
    const noisy = tf.jit((x: tf.Tensor) => [
      tf.dropout(x, 0.5),
      tf.randomNormal([64]),
      tf.multinomial(x as tf.Tensor1D, 64),
    ]);
    const runs = [0, 1, 2].map(() => noisy(tf.ones([64])).map((y) => `${y.dataSync()}`));
    expect(new Set(runs.flat()).size).toBe(9);
    noisy.dispose();
  });

  it('refuse what would never end', () => {
    expect(() => tf.randomGamma([1], NaN)).toThrow(
      'randomGamma: alpha must be finite and above 0, but is NaN.',
    );
    expect(() => tf.range(0, Infinity)).toThrow(/^range: .*Infinity/);
  });
});
