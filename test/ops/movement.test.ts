import * as tf from 'tenonjs';
import {expect, it} from 'vitest';
import {describeBackends} from '../support/backends.js';

describeBackends('transpose and reverse', () => {
  const matrix = () => tf.tensor([1, 2, 3, 4, 5, 6], [2, 3]);

  it('take negative axes', () => {
    expect([...tf.transpose(matrix(), [-1, 0]).dataSync()]).toEqual([1, 4, 2, 5, 3, 6]);
    expect([...matrix().reverse(-1).dataSync()]).toEqual([3, 2, 1, 6, 5, 4]);
  });

  it('move strings', () => {
    expect(tf.transpose(tf.tensor(['a', 'b', 'c', 'd'], [2, 2])).dataSync()).toEqual(['a', 'c', 'b', 'd']);
  });

  it('name themselves and the values in errors', () => {
    expect(() => tf.reverse(matrix(), 2)).toThrow('reverse: the axis 2 is not one of a tensor of rank 2.');
    expect(() => tf.transpose(matrix(), [0, 0])).toThrow(/^transpose: \[0,0\] is not an order .* \[2,3\]/);
  });
});
