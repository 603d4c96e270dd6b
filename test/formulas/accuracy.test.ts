import seedrandom from 'seedrandom';
import * as tf from 'tenonjs';
import {expect, it} from 'vitest';

const SAMPLES = Number(process.env.SAMPLES ?? 20000);
const EDGES = [0, 1e-45, 1e-39, 0.5, 1, 2, 88.7, 89.4, 103, 3.4e38, Infinity, NaN].flatMap((x) => [x, -x]);

/** The most units in the last place by which wasm may differ from cpu, which rounds a float64 result. */
const LIMITS = {
  exp: 1,
  expm1: 2,
  log: 1,
  log1p: 2,
  sin: 3,
  cos: 3,
  tan: 4,
  asin: 2,
  acos: 2,
  atan: 2,
  sinh: 2,
  cosh: 2,
  tanh: 3,
  asinh: 3,
  acosh: 3,
  atanh: 3,
  erf: 2,
  erfc: 6,
  rsqrt: 1,
  sigmoid: 3,
  softplus: 3,
  elu: 2,
  selu: 3,
  atan2: 3,
  mod: 0,
  pow: 6,
};

/** These give 0 for a result that would be a denormal. */
const FLUSHING = ['sigmoid', 'softplus'];

/** A third each of any bit pattern, of moderate numbers and of small ones. */
function sample(seed: string) {
  const random = seedrandom(seed);
  const values = new Float32Array(Int32Array.from({length: SAMPLES}, () => random.int32()).buffer);
  for (let at = 0; at + 1 < SAMPLES; at += 3) values.set([random() * 220 - 110, random() * 6 - 3], at);
  return values;
}

/** Floats as whole numbers that count them in order. */
function ranks(values: Float32Array) {
  return new Int32Array(values.buffer).map((bits) => (bits < 0 ? -(bits & 0x7fffffff) : bits));
}

it.each(Object.entries(LIMITS))('%s on wasm is within %i units in the last place', async (name, limit) => {
  const [x, y] = [sample('x'), sample('y').reverse()];
  x.set(EDGES.flatMap((edge) => EDGES.map(() => edge)));
  y.set(EDGES.flatMap(() => EDGES));
  const on = async (backend: string) => {
    await tf.setBackend(backend);
    return tf.tidy(() => tf[name](tf.tensor(x), tf.tensor(y)).dataSync() as Float32Array);
  };
  const [expected, actual] = [await on('cpu'), await on('wasm')];
  const [want, got] = [ranks(expected), ranks(actual)];
  let worst = {error: 0, at: 0};
  expected.forEach((value, at) => {
    if (FLUSHING.includes(name) && value < 2 ** -126 && actual[at] === 0) return;
    const nans = Number(Number.isNaN(value)) + Number(Number.isNaN(actual[at]));
    const error = [Math.abs(want[at] - got[at]), Infinity, 0][nans];
    if (error > worst.error) worst = {error, at};
  });
  const {error, at} = worst;
  expect(error, `${name}(${x[at]}, ${y[at]}) is ${actual[at]}, not ${expected[at]}`).toBeLessThanOrEqual(
    limit,
  );
});
