import * as tf from 'tenonjs';
import {expect, it} from 'vitest';
import {describeBackends} from '../support/backends.js';

describeBackends('the tape', () => {
  const cube = (x: tf.Tensor) => x.mul(x).mul(x);

  it('adds the gradients of every use of a tensor, weighted by dy, to any order', () => {
    expect(tf.grad(cube)([1, 2], [1, 10]).arraySync()).toEqual([3, 120]);
    expect(tf.grad(tf.grad(cube))([1, 2]).arraySync()).toEqual([6, 12]);
    expect(
      tf
        .grad(tf.grad(tf.grad(cube)))([1, 2])
        .arraySync(),
    ).toEqual([6, 6]);
  });

  it('gives values with the gradients, and leaves nothing else behind', () => {
    const inputs = [tf.scalar(2), tf.scalar(5)];
    const before = tf.memory().numTensors;
    const {value, grads} = tf.valueAndGrads((a, b) => cube(a).mul(b))(inputs);
    expect([value, ...grads].map((each) => each.arraySync())).toEqual([40, 60, 8]);
    expect(tf.memory().numTensors).toBe(before + 3);
  });

  it('holds values that are disposed or assigned before the backward pass', () => {
    const weight = tf.variable(tf.scalar(3));
    const dx = tf.grad((x) => {
      const square = x.mul(x);
      const y = square.mul(square).mul(weight);
      square.dispose();
      weight.assign(tf.scalar(100));
      return y;
    })(2);
    expect(dx.arraySync()).toBe(96);
  });

  it('differentiates by the trainable variables that are used', () => {
    const [used, frozen] = [tf.variable(tf.scalar(3), true, 'used'), tf.variable(tf.scalar(4), false)];
    tf.variable(tf.scalar(5), true, 'unused');
    const {value, grads} = tf.variableGrads(() => used.mul(frozen));
    expect(value.arraySync()).toBe(12);
    expect(Object.entries(grads).map(([name, dx]) => [name, dx.arraySync()])).toEqual([['used', 4]]);
  });

  it('takes a custom gradient in place of the ops inside it', () => {
    const f = tf.customGrad((x: any, save: any) => {
      save([x]);
      return {value: cube(x), gradFunc: (dy, [saved]) => dy.mul(saved.neg())};
    });
    expect(
      tf
        .grad((x) => f(x))([2, 3])
        .arraySync(),
    ).toEqual([-2, -3]);
  });

  it('refuses a value that does not depend on the argument, and works afterwards', () => {
    expect(() => tf.grad(() => tf.scalar(1))(2)).toThrow('grad: ');
    expect(() => tf.grad((x) => x.reshape([5]))(2)).toThrow('[5]');
    expect(tf.grad(cube)(2).arraySync()).toBe(12);
  });
});
