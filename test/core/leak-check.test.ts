import * as tf from 'tenonjs';
import {expect, test} from 'vitest';
import {narrowed} from '../../src/formats/tensorflow/narrowing.js';
import {watchForLeaks} from '../support/leaks.js';

function leaksOf(action: () => unknown) {
  return tf.tidy(() => {
    const findLeaks = watchForLeaks();
    action();
    return findLeaks();
  });
}

test("the tests' leak check tells the library's temporaries from a test's own tensors", () => {
  // This helper counts on its caller's scope.
  const wrap = () => narrowed(tf.tensor([300], [1], 'int32'), 'UINT8');
  expect(leaksOf(() => wrap().dataSync())).toContain(
    'wrap in src/formats/tensorflow/narrowing.ts left int32[1]',
  );
  expect(leaksOf(() => tf.tidy(wrap))).toEqual([]);
  expect(leaksOf(() => tf.ones([2]).add(1).clone())).toEqual([]);
  expect(leaksOf(() => tf.grad(tf.square)([1]).dataSync())).toEqual([]);
});
