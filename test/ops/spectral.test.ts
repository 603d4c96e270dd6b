import fc from 'fast-check';
import * as tf from 'tenonjs';
import {expect, it} from 'vitest';
import {loadTfjs} from '../../peers/index.mjs';
import {describeBackends} from '../support/backends.js';
import {expectClose} from '../support/closeness.js';

const tfjs = await loadTfjs();
const noise = (shape: number[], seed: number) => tf.randomUniform(shape, -1, 1, 'float32', seed);

/** The transform of interleaved numbers by its definition. */
function slowTransform(z: ArrayLike<number>) {
  const length = z.length / 2;
  return Array.from({length}).flatMap((_, k) => {
    let [real, imag] = [0, 0];
    for (let n = 0; n < length; n++) {
      const angle = (-2 * Math.PI * k * n) / length;
      real += z[2 * n] * Math.cos(angle) - z[2 * n + 1] * Math.sin(angle);
      imag += z[2 * n] * Math.sin(angle) + z[2 * n + 1] * Math.cos(angle);
    }
    return [real, imag];
  });
}

describeBackends('Fourier transforms', () => {
  it('match the definition at any length, and are undone by their inverse', () => {
    const holds = fc.property(
      fc.oneof(fc.integer({min: 1, max: 130}), fc.constantFrom(1, 2, 64, 256)),
      (length) => {
        const z = tf.complex(noise([length], 1), noise([length], 2));
        expectClose(tf.fft(z).dataSync(), slowTransform(z.dataSync()));
        expectClose(tf.ifft(tf.fft(z)).dataSync(), z.dataSync());
      },
    );
    fc.assert(holds, {seed: 1, numRuns: 40});
  });

  it('find a tone in a signal of a long prime length', () => {
    const length = 100_003;
    const tone = Float32Array.from({length}, (_, at) => Math.cos((2 * Math.PI * 777 * at) / length));
    const levels = tf.abs(tf.rfft(tf.tensor(tone))).div(length);
    expectClose(tf.topk(levels, 2).values.dataSync(), [0.5, 0]);
    expect(levels.argMax().arraySync()).toBe(777);
  });

  it('keep the leading axes through rfft and irfft', () => {
    const x = noise([2, 3, 2, 10], 3);
    const back = tf.irfft(tf.rfft(x));
    expect(back.shape).toEqual(x.shape);
    expectClose(back.dataSync(), x.dataSync());
    // From TensorFlow.
    expectClose(tf.irfft(tf.complex([1, 3, 4], [2, 0, -1])).dataSync(), [2.75, -0.75, -0.25, -0.75]);
  });

  it("give TensorFlow.js's stft", () => {
    const signal = noise([100], 4).dataSync();
    const [ours, theirs] = [tf, tfjs].map((lib) => lib.signal.stft(lib.tensor1d(signal), 12, 5));
    expect(ours.shape).toEqual(theirs.shape);
    expectClose(ours.dataSync(), theirs.dataSync(), 1e-4);
  });

  it("are differentiable, by Parseval's theorem", () => {
    const x = noise([7], 5);
    const energy = (signal: tf.Tensor) =>
      tf
        .abs(tf.fft(signal.cast('complex64')))
        .square()
        .sum();
    expectClose(tf.grad(energy)(x).dataSync(), x.mul(14).dataSync());
  });

  it('have a window of length 1', () => expect(tf.signal.hannWindow(1).arraySync()).toEqual([1]));
});
