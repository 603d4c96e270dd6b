import * as tf from 'tenonjs';
import {expect, test} from 'vitest';
import {sharedRuntime} from '../../src/backends/wasm/runtime/runtime.js';
import {describeBackends} from '../support/backends.js';
import {expectClose} from '../support/closeness.js';

const wave = (...shape: number[]) =>
  tf.tensor(
    Float32Array.from({length: shape.reduce((a, b) => a * b)}, (_, at) => Math.sin(shape[1] + 1.7 * at * at)),
    shape,
  );
const sum = (values: number[]) => values.reduce((a, b) => a + b, 0);

/** One query's attention, in doubles. */
function attend(query: number[], keys: number[][], values: number[][], sees: (key: number) => boolean) {
  const weights = keys.map((key, at) =>
    sees(at) ? Math.exp(sum(key.map((k, i) => k * query[i])) / Math.sqrt(key.length)) : 0,
  );
  return values[0].map(
    (_, i) => sum(weights.map((weight, at) => weight * values[at][i])) / (sum(weights) || 1),
  );
}

describeBackends('transformer ops', () => {
  test("gelu gives the normal distribution's values, also far below zero", () => {
    const x = [-6, -1, 0, 0.5, 3, 30];
    const exact = tf.gelu(x).dataSync();
    expectClose(exact, [0, -0.15865525, 0, 0.34573123, 2.99595031, 30], 1e-6);
    expect(exact[0] / -5.9195e-9).toBeCloseTo(1, 1);
    const byTanh = (v: number) => 0.5 * v * (1 + Math.tanh(Math.sqrt(2 / Math.PI) * (v + 0.044715 * v ** 3)));
    expectClose(tf.gelu(x, true).dataSync(), x.map(byTanh), 1e-6);
  });

  test('the norms take the last axis, and layerNorm bears a mean that dwarfs the spread', () => {
    expectClose(
      tf
        .layerNorm(
          [
            [1e4 + 1, 1e4 + 3],
            [5, -5],
          ],
          [2, 3],
          [0.5, 0],
          0,
        )
        .dataSync(),
      [-1.5, 3, 2.5, -3],
    );
    expectClose(tf.rmsNorm([3, 4], [1, 2], undefined, 12.5).dataSync(), [0.6, 1.6]);
  });

  test('rotaryEmbedding turns halves or neighbours, and leaves what is past the tables', () => {
    const turned = (interleaved: boolean) =>
      tf.rotaryEmbedding([1, 2, 3, 4, 5], [0, 1], [1, 0], interleaved).dataSync();
    expectClose(turned(false), [-3, 2, 1, 4, 5]);
    expectClose(turned(true), [-2, 1, 3, 4, 5]);
  });

  test.each<[string, object, (query: number, key: number) => boolean]>([
    ['every key', {}, () => true],
    ['a cache, if causal', {causal: true}, (query, key) => key <= query + 2],
    ['a window', {causal: true, window: 2}, (query, key) => key <= query + 2 && key > query],
    ['no key, by a mask', {mask: [[true], [false], [true]]}, (query) => query !== 1],
  ])('attention with grouped heads sees %s', (_, options, sees) => {
    const tensors = [wave(1, 4, 3, 6), wave(1, 2, 5, 6), wave(1, 2, 5, 7)];
    const [[query], [key], [value]] = tensors.map((x) => x.arraySync() as number[][][][]);
    const expected = query.flatMap((rows, head) =>
      rows.flatMap((row, at) => attend(row, key[head >> 1], value[head >> 1], (other) => sees(at, other))),
    );
    expectClose(tf.attention(tensors[0], tensors[1], tensors[2], options).dataSync(), expected);
  });

  test('bad arguments are errors that name the cause', () => {
    const x = wave(2, 3);
    expect(() => tf.attention(x, x, x, {isCausal: true} as never)).toThrow(
      /attention: .*no option 'isCausal'/,
    );
    expect(() => tf.attention(x, x, x, {window: 2})).toThrow(/needs the option causal/);
    expect(() => tf.attention(x, wave(2, 4), x)).toThrow(/do not fit/);
    expect(() => tf.layerNorm(x, [1, 2])).toThrow(/layerNorm: .*scale/);
    expect(() => tf.rotaryEmbedding(x, [1, 1], [0, 0])).toThrow(/an angle for each pair/);
  });
});

test('attention on wasm never holds all its scores', async () => {
  await tf.setBackend('wasm');
  const {memory} = sharedRuntime().heap;
  const before = memory.buffer.byteLength;
  // The scores would take 256 MiB.
  const y = tf.tidy(() =>
    tf.attention(tf.zeros([8192, 2]), tf.ones([8192, 2]), tf.range(0, 8192).reshape([-1, 1])),
  );
  expect(y.dataSync()[77]).toBeCloseTo(4095.5, 0);
  expect(memory.buffer.byteLength - before).toBeLessThan(2 ** 25);
  y.dispose();
});
