// A pass may change rounding and nothing else, whatever the sizes of the values.
import seedrandom from 'seedrandom';
import * as tf from 'tenonjs';
import {expect, test} from 'vitest';
import {CpuBackend} from '../../src/backends/cpu/backend.js';
import {mapInputs} from '../../src/core/contract.js';
import {describeBackends} from '../support/backends.js';
import {randomProgram} from './random-programs.js';

const SEEDS = Number(process.env.SEEDS ?? 150);
const SUMS = ['convolution', 'depthwise', 'transposedConvolution', 'matMul', 'resize', 'reduce'];

// A backend that rounds far worse than float32, at random. How far its results stray shows what rounding can do to
// each element: the terms of a sum are disturbed, and the result of anything else.
const noise = {random: Math.random, size: 0, isInRange: true};
tf.registerBackend('noisy', () => new CpuBackend(), 0);
for (const config of tf.getKernelsForBackend('cpu')) {
  const {role, elementwise} = config.contract;
  const disturbed = (backend, {dataId, shape, dtype}) => {
    const disturb = (value: number) => {
      if (Number.isFinite(value) && value !== 0 && Math.abs(Math.log10(Math.abs(value))) > 28)
        noise.isInRange = false;
      return value * (1 + noise.size * (2 * noise.random() - 1));
    };
    const values = backend.readSync(dataId);
    return backend.makeOutput(dtype === 'float32' ? values.map(disturb) : values, shape, dtype);
  };
  const kernelFunc = ({inputs, attrs, backend}) => {
    const terms = SUMS.includes(role) ? mapInputs(inputs, (x: any) => disturbed(backend, x)) : inputs;
    const result = config.kernelFunc({inputs: terms, attrs, backend});
    return elementwise ? disturbed(backend, result as tf.TensorInfo) : result;
  };
  tf.registerKernel({...config, backendName: 'noisy', kernelFunc} as never);
}

function resultsOf(fn, input: {values: Float32Array; shape: number[]}): Float32Array[] {
  return tf.tidy(() => fn(tf.tensor(input.values, input.shape)).map((y) => y.dataSync()));
}

/** Compiled results, after checking that each of three runs gives them. */
function compiledResults(fn: (x: tf.Tensor) => tf.Tensor, x: tf.Tensor) {
  const jitted = tf.jit(fn);
  const [first, ...later] = [1, 2, 3].map(() => [...jitted(x).dataSync()]);
  jitted.dispose();
  expect(later).toEqual([first, first]);
  return first;
}

describeBackends('compiled results', (backend) => {
  test('stray from eager ones no further than rounding takes them, with values from 1e-8 to 1e9', async () => {
    let checked = 0;
    for (let seed = 0; seed < SEEDS; seed++) {
      const {fn, makeInput} = randomProgram(`wide ${seed}`, true);
      const x = tf.tidy(makeInput);
      const input = {values: x.dataSync() as Float32Array, shape: x.shape};
      x.dispose();
      const jitted = tf.jit(fn);
      const [expected, actual] = [fn, jitted].map((each) => resultsOf(each, input));
      jitted.dispose();
      await tf.setBackend('noisy');
      noise.isInRange = true;
      const samples = [0, 1, 2, 3, 4, 5].map((sample) => {
        Object.assign(noise, {random: seedrandom(`${sample >> 1}`), size: sample % 2 ? 1e-5 : -1e-5});
        return resultsOf(fn, input);
      });
      await tf.setBackend(backend);
      if (!noise.isInRange) continue;
      checked++;
      expected.forEach((wanted, output) =>
        wanted.forEach((want, at) => {
          const got = actual[output][at];
          const stray = Math.max(...samples.map((sample) => Math.abs(sample[output][at] - want)));
          if (!Object.is(got, want) && !(Math.abs(got - want) <= 2 * stray + 1e-5 * Math.abs(want)))
            expect.fail(
              `seed ${seed}, output ${output}, element ${at}: ${got} in place of ${want} ± ${stray}`,
            );
        }),
      );
    }
    expect(checked).toBeGreaterThan(0.7 * SEEDS);
  });

  const column = (...values: number[]) => tf.tensor(values, [values.length, 1]);
  const image = (values: number[]) => tf.tensor4d(values, [1, 1, values.length, 1]);
  const convolved = (x: tf.Tensor, weight: number) =>
    tf.conv2d(x as tf.Tensor4D, image([weight]), 1, 'valid');
  const sevenths = () => tf.range(1, 33).div(7).reshape([1, 32]);
  const multiples = Array.from({length: 40}, (_, index) => 41 * (index + 1));
  const quotients = multiples.map((multiple) => multiple / 41);

  test.each([
    [
      'a large shift before a product',
      (x) => x.sub(2024).div(1e-7).matMul(sevenths()).abs().max(),
      [2024],
      [0],
    ],
    ['a small shift before a product', (x) => x.sub(0.7).matMul(sevenths()).abs().mul(1e9).max(), [0.7], [0]],
    ['a large shift after a product', (x) => x.matMul(column(1)).sub(2024).div(3e-7), [2024], [0]],
    ['a shift that cancels a quotient', (x) => x.matMul(column(1)).div(41).sub(1e6), [41e6], [0]],
    [
      'shifts that round',
      (x) =>
        x
          .matMul(column(1))
          .add(2 ** 23)
          .sub(2 ** 23),
      [1.25],
      [1],
    ],
    [
      'scales that would overflow together',
      (x) => x.matMul(column(2 ** 100)).mul(2 ** 30),
      [2 ** -120],
      [1024],
    ],
    ['floor', (x) => x.matMul(column(1)).div(41).floor(), multiples, quotients],
    ['ceil', (x) => x.matMul(column(1)).div(-41).ceil().neg(), multiples, quotients],
    ['a cast', (x) => x.div(41).matMul(column(1)).toInt(), multiples, quotients],
    [
      'a comparison',
      (x) =>
        x
          .matMul(column(1))
          .div(41)
          .equal(column(...quotients))
          .all(),
      multiples,
      [1],
    ],
    ['mod', (x) => x.matMul(column(1)).div(41).mod(1).max(), multiples, [0]],
    [
      'a distant floor',
      (x) => x.matMul(column(1)).div(41).relu().matMul(column(1)).floor(),
      multiples,
      quotients,
    ],
  ])('are exact with %s', (_, fn, input, expected) => {
    expect(compiledResults(fn, column(...input))).toEqual(expected);
  });

  test('are those of eager calls where a gate or an enlargement comes before a rounding', () => {
    const x = image(Array.from({length: 200}, (_, index) => 10 * index));
    const gated = (x) => convolved(x.mul(x.max().div(19900)), 7).floor();
    const enlarged = (x) => convolved(tf.image.resizeBilinear(x, [1, 1000]), 3).floor();
    for (const fn of [gated, enlarged]) expect(compiledResults(fn, x)).toEqual([...fn(x).dataSync()]);
  });

  test('are exact for a filter of whole numbers on whole numbers', () => {
    const x = tf
      .range(0, 24 * 24 * 16)
      .mod(251)
      .reshape([1, 24, 24, 16]);
    const filter = tf
      .range(0, 9 * 16 * 16)
      .mod(5)
      .sub(2)
      .reshape([3, 3, 16, 16]) as tf.Tensor4D;
    const results = compiledResults((x) => tf.conv2d(x as tf.Tensor4D, filter, 1, 'same'), x);
    expect(results.filter((value) => !Number.isInteger(value))).toEqual([]);
  });

  test('keep a NaN that meets only zero weights', () => {
    const weights = tf.eye(64).mul(tf.range(0, 64).minimum(1));
    const x = tf
      .ones([96, 64])
      .pad(
        [
          [0, 0],
          [1, 0],
        ],
        NaN,
      )
      .slice([0, 0], [96, 64]);
    const rows = tf.where(tf.range(0, 96).mod(7).equal(0).expandDims(1), x, tf.onesLike(x));
    expect(compiledResults((x) => x.matMul(weights), rows)).toEqual([...rows.matMul(weights).dataSync()]);
  });
});
