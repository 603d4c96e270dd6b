import {readFileSync} from 'node:fs';
import {runInNewContext} from 'node:vm';
import * as tf from 'tenonjs';
import {expect, it} from 'vitest';
import {describeBackends} from '../support/backends.js';
import {expectClose} from '../support/closeness.js';

type Case = {name: string; js: string; shape: number[]; values: number[]};

const cases: Case[] = JSON.parse(readFileSync(new URL('fixtures/windows.json', import.meta.url), 'utf8'));

const wave = (...shape: number[]) =>
  tf.tensor(
    Array.from({length: shape.reduce((a, b) => a * b, 1)}, (_, at) => (((at * 37) % 101) - 50) / 32),
    shape,
  );

const grad = (f: (x: tf.Tensor) => tf.Tensor, x: tf.Tensor) =>
  tf.grad((value) => {
    const y = f(value);
    return tf.sum(tf.mul(y, wave(...y.shape)));
  })(x);

describeBackends('windows, images and matrices give what TensorFlow gives', () => {
  it.each(cases.map((each) => [each.name, each] as const))('%s', (_name, {js, shape, values}) => {
    const y: tf.Tensor = runInNewContext(js, {tf, wave, grad});
    expect([...y.shape]).toEqual(shape);
    expectClose(y.dataSync(), values, y.dtype === 'int32' ? 0 : 2e-5);
  });
});
