import * as tf from 'tenonjs';
import {expect, test} from 'vitest';
import {encodedDifferences, FORMS} from './encoded-weights.js';

test.each(Object.keys(FORMS))('a weight of %s gives what its values give', async (form) => {
  await tf.setBackend('wasm');
  expect(await encodedDifferences(form)).toEqual([]);
});

test.each(['uint8', 'uint4'])('a matrix of %s is packed in little more than its bytes', async (form) => {
  await tf.setBackend('wasm');
  const {quantization, bytes} = FORMS[form]();
  const {w} = tf.io.decodeWeights(Uint8Array.from(bytes).buffer, [
    {name: 'w', shape: [256, 264], dtype: 'float32', quantization},
  ]);
  const [before, product] = [tf.memory().numPackedBytes, tf.jit((x: tf.Tensor) => x.matMul(w))];
  tf.tidy(() => void product(tf.ones([1, 256])));
  const packed = tf.memory().numPackedBytes - before;
  expect(packed).toBeGreaterThan(0.9 * bytes.length);
  expect(packed).toBeLessThan(1.4 * bytes.length);
  product.dispose();
  w.dispose();
});
