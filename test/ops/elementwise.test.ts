import fc from 'fast-check';
import * as tf from 'tenonjs';
import {expect, it} from 'vitest';
import {describeBackends} from '../support/backends.js';
import {expectClose} from '../support/closeness.js';

const ints = (values: number[]) => tf.tensor(values, [values.length], 'int32');
const read = (x: tf.Tensor) => [...x.dataSync()];

describeBackends('elementwise ops', () => {
  it('compute int32 exactly, wrapping as two’s complement does', () => {
    const floored = (a: bigint, b: bigint) => (a - (((a % b) + b) % b)) / b;
    const rules: [typeof tf.add, (a: bigint, b: bigint) => bigint][] = [
      [tf.add, (a, b) => a + b],
      [tf.sub, (a, b) => a - b],
      [tf.mul, (a, b) => a * b],
      [tf.squaredDifference, (a, b) => (a - b) ** 2n],
      [tf.maximum, (a, b) => (a > b ? a : b)],
      [tf.floorDiv, (a, b) => (b ? floored(a, b) : 0n)],
      [tf.mod, (a, b) => (b ? a - floored(a, b) * b : 0n)],
    ];
    const property = fc.property(fc.integer(), fc.integer(), (a, b) => {
      for (const [op, rule] of rules) {
        expect(read(op(ints([a]), ints([b]))), op.name).toEqual([
          Number(BigInt.asIntN(32, rule(BigInt(a), BigInt(b)))),
        ]);
      }
    });
    fc.assert(property, {
      seed: 1,
      examples: [
        [-(2 ** 31), -1],
        [7, 0],
      ],
    });
    expect(read(tf.pow(ints([3, -1, 2, 7]), ints([19, -3, -1, 40])))).toEqual([
      3 ** 19,
      -1,
      0,
      Number(BigInt.asIntN(32, 7n ** 40n)),
    ]);
  });

  it('clip integers to bounds that no float32 holds', () => {
    expect(read(tf.clipByValue(ints([-8, 3, 200]), 1, 5))).toEqual([1, 3, 5]);
    expect(read(tf.clipByValue(ints([0, 2 ** 30]), -Infinity, 2 ** 24 + 1))).toEqual([0, 2 ** 24 + 1]);
  });

  it('cast by value', () => {
    expect(read(tf.cast([0, 0.25, -3, 256, NaN], 'bool'))).toEqual([0, 1, 1, 1, 1]);
    expect(read(tf.cast(ints([256, 0, -512]), 'bool'))).toEqual([1, 0, 1]);
    expect(read(tf.cast([-1.9, 1.9, 1e20, -1e20, NaN], 'int32'))).toEqual([
      -1,
      1,
      2 ** 31 - 1,
      -(2 ** 31),
      0,
    ]);
  });

  it('give the special values of C’s pow', () => {
    const bases = [1, 1, -1, NaN, 2, -8, -Infinity, -0, 0.5];
    const exponents = [NaN, Infinity, Infinity, 0, NaN, 0.5, 5, -1, -Infinity];
    expect(read(tf.pow(bases, exponents))).toEqual([1, 1, 1, 1, NaN, NaN, -Infinity, -Infinity, Infinity]);
    expect(read(tf.pow([3, 10, 2, -3, 2], [2, 6, 20, 9, -3]))).toEqual([9, 1e6, 2 ** 20, -19683, 0.125]);
  });

  it('keep floats floats in floorDiv and mod', () => {
    expect(read(tf.floorDiv([7.5, -7.5, 2 ** 40], [2, 2, 4]))).toEqual([3, -4, 2 ** 38]);
    expect(read(tf.mod([-7.5, 7.5, 2 ** 100, 5], [2, -2, 3, Infinity]))).toEqual([0.5, -0.5, 1, 5]);
  });

  it('pass NaN on from either side', () => {
    for (const op of [tf.maximum, tf.minimum]) expect(read(op([NaN, 1], [1, NaN]))).toEqual([NaN, NaN]);
    for (const op of [tf.relu, tf.relu6, tf.elu, tf.sign, tf.step, tf.softplus])
      expect(read(op([NaN]))).toEqual([NaN]);
  });

  it('give float32 where the result is not whole', () => {
    expectClose(tf.softplus(ints([0, -1])).dataSync(), [Math.LN2, Math.log1p(1 / Math.E)]);
    expect(read(tf.reciprocal(ints([4])))).toEqual([0.25]);
  });

  it('compare and select strings, and compute with complex numbers', () => {
    expect(read(tf.less(['a', 'ab', 'b', ''], 'ab'))).toEqual([1, 0, 0, 1]);
    expect(tf.where([true, false], ['a', 'b'], ['c']).dataSync()).toEqual(['a', 'c']);
    const z = tf.complex([3], [4]);
    expect(read(tf.mul(z, z))).toEqual([-7, 24]);
    expect(read(tf.div(tf.square(z), z))).toEqual([3, 4]);
    expect(read(tf.abs(z))).toEqual([5]);
  });

  it('differentiate complex products by the conjugate', () => {
    const slope = tf.grad((z) => tf.real(tf.mul(z, tf.complex([3], [4]))));
    expect(read(slope(tf.complex([1], [2])))).toEqual([3, -4]);
  });

  it('keep NaN out of gradients that are flat', () => {
    expect(read(tf.grad((a) => tf.divNoNan(a, [0, 2]))(tf.tensor([1, 1])))).toEqual([0, 0.5]);
    expect(read(tf.grad((x) => tf.pow(x, 0))(tf.tensor([0])))).toEqual([0]);
  });

  it('have second derivatives', () => {
    const second = (op: typeof tf.exp) =>
      tf
        .grad(tf.grad((x) => op(x)))(tf.tensor([-0.5]))
        .dataSync();
    expectClose(second(tf.tanh), [0.72686195]);
    expectClose(second(tf.sigmoid), [0.057556786]);
    expectClose(second(tf.elu), [Math.exp(-0.5)]);
  });

  it('name themselves and the values in errors', () => {
    expect(() => tf.add([1, 2], [1, 2, 3])).toThrow('add: the shapes [2] and [3] do not broadcast.');
    expect(() => tf.clipByValue([1], 2, 1)).toThrow(/^clipByValue: .* 2 .* 1/);
    expect(() => tf.exp('a')).toThrow(/^exp: .*string/);
  });
});
