// No routine assumes four lanes or one tile.
import * as tf from 'tenonjs';
import {afterAll, beforeAll, describe, expect, it, vi} from 'vitest';
import {firstDifference} from '../support/closeness.js';
import {backend, random, testTarget} from './target-suite.js';
import {WIDE_TARGETS} from './wide-targets.js';

tf.env().set('TENON_TARGET', 'wasm');
const usual = backend.settings;

describe.each(WIDE_TARGETS)('with $lanes lanes', (target) => {
  const print = vi.spyOn(target, 'print');
  beforeAll(() => void (backend.settings = {...usual, target}));
  afterAll(() => {
    backend.settings = usual;
    expect(print).toHaveBeenCalled();
    print.mockRestore();
  });
  testTarget(`${target.lanes}`, target.lanes);
});

it('shares no code, plan or packed weights between targets', () => {
  const [a, b] = [random([9, 20]), random([20, 50])];
  const expected = tf.matMul(a, b).dataSync();
  for (const target of WIDE_TARGETS) {
    const print = vi.fn(target.print);
    backend.settings = {...usual, target: {...target, name: `another of ${target.name}`, print}};
    expect(firstDifference(tf.matMul(a, b).dataSync(), expected, 1e-6)).toBeUndefined();
    expect(print, 'one packing and one product').toHaveBeenCalledTimes(2);
  }
  backend.settings = usual;
});
