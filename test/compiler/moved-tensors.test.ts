import * as tf from 'tenonjs';
import {expect, test} from 'vitest';

test('a constant of a program keeps its values when another backend uses it between runs', async () => {
  await tf.setBackend('wasm');
  const constant = tf.range(0, 2000);
  const shift = tf.jit((x) => tf.add(tf.mul(x, 2), constant));
  const x = tf.ones([2000]);
  const seen = [];
  for (let round = 0; round < 3; round++) {
    await tf.setBackend('wasm');
    seen.push(shift(x).dataSync()[5]);
    await tf.setBackend('cpu');
    seen.push(constant.add(1).dataSync()[5]);
  }
  expect(seen).toEqual([7, 6, 7, 6, 7, 6]);
});
