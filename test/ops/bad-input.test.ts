import * as tf from 'tenonjs';
import {expect, it} from 'vitest';
import {describeBackends} from '../support/backends.js';

const matrix = () => tf.ones([2, 3]);

function disposed() {
  const x = matrix();
  x.dispose();
  return x;
}

/** Each message is whole or a start, so it is the same on every backend. */
const REFUSALS: [string, () => unknown][] = [
  ['gather: the index 2 is out of range for an axis of length 2.', () => tf.gather(matrix(), [0, 2, 7])],
  ['gather: the index -1 is out of range for an axis of length 3.', () => tf.gather(matrix(), [-1], 1)],
  ['gather: the index 0 is out of range for an axis of length 0.', () => tf.gather(tf.ones([0, 3]), [0])],
  [
    'gather: the index 2147483647 is out of range for an axis of length 1.',
    () => tf.gather(['a'], [2 ** 31 - 1]),
  ],
  ["gather: the argument 'indices' must be int32, but is float32.", () => tf.gather(matrix(), tf.ones([1]))],
  ['gatherND: the index 3 is out of range for an axis of length 3.', () => tf.gatherND(matrix(), [[0, 3]])],
  [
    'gatherND: indices of shape [1,3] are not coordinates in the shape [2,3].',
    () => tf.gatherND(matrix(), [[0, 0, 0]]),
  ],
  ['scatterND: the index -1 is out of range for an axis of length 4.', () => tf.scatterND([[-1]], [1], [4])],
  [
    'scatterND: indices [1,1] into [4] need updates of shape [1], but got [2].',
    () => tf.scatterND([[1]], [1, 2], [4]),
  ],
  [
    'tensorScatterUpdate: the index 2 is out of range for an axis of length 2.',
    () => tf.tensorScatterUpdate(matrix(), [[2, 0]], [1]),
  ],
  [
    'sparseToDense: the index 5 is out of range for an axis of length 5.',
    () => tf.sparseToDense([5], [1], [5]),
  ],
  [
    'unsortedSegmentSum: the index 2 is out of range for an axis of length 2.',
    () => tf.unsortedSegmentSum(matrix(), [0, 2], 2),
  ],
  ['bincount: the index -3 is out of range for an axis of length 4.', () => tf.bincount([1, -3], [], 4)],
  ['sum: the axis 2 is not one of a tensor of rank 2.', () => tf.sum(matrix(), 2)],
  ['mean: the axes [1,1] name one axis twice.', () => tf.mean(matrix(), [1, -1])],
  ["max: the input 'x' of Max cannot be a string tensor.", () => tf.max(['a'])],
  ['argMax: the axis 0 of the shape [0,3] has no element to choose.', () => tf.argMax(tf.ones([0, 3]))],
  ['cumsum: the axis 0.5 is not one of a tensor of rank 2.', () => tf.cumsum(matrix(), 0.5)],
  ['topk: the last axis of the shape [2,3] does not have 4 elements.', () => tf.topk(matrix(), 4)],
  [
    'slice: a slice at [1,1] of size [2,2] does not fit the shape [2,3].',
    () => tf.slice(matrix(), [1, 1], [2, 2]),
  ],
  ['slice: a slice at [NaN] of size [] does not fit the shape [2,3].', () => tf.slice(matrix(), NaN)],
  [
    'stridedSlice: the index 2 is out of range (shape [2,3]',
    () => tf.stridedSlice(matrix(), [2], [3], [1], 0, 0, 0, 0, 1),
  ],
  ['split: the axis 1 of the shape [2,3] cannot be split into 2.', () => tf.split(matrix(), 2, 1)],
  [
    'concat: float32 [2,3] and float32 [3] cannot be joined along axis 0.',
    () => tf.concat([matrix(), tf.ones([3])]),
  ],
  ['stack: there must be at least one tensor to join.', () => tf.stack([])],
  [
    "pad: 'paddings[1]' must be 2 whole numbers of at least 0, but is [-1,0].",
    () =>
      tf.pad(matrix(), [
        [0, 0],
        [-1, 0],
      ]),
  ],
  [
    'mirrorPad: the paddings [[3,0]] are more than reflect mode can mirror of [3].',
    () => tf.mirrorPad([1, 2, 3], [[3, 0]], 'reflect'),
  ],
  ['broadcastTo: the shape [2,3] does not broadcast to [3,3].', () => tf.broadcastTo(matrix(), [3, 3])],
  ['squeeze: the axes [0] of the shape [2,3] are not all of length 1.', () => tf.squeeze(matrix(), [0])],
  ['add: the shapes [2,3] and [2] do not broadcast.', () => tf.add(matrix(), [1, 2])],
  ["softmax: the argument 'logits' is disposed.", () => tf.softmax(disposed())],
  ["concat: the argument 'tensors[1]' is disposed.", () => tf.concat([matrix(), disposed()])],
  ['tile: the shape [200000,300000] has more than 2147483647 elements.', () => tf.tile(matrix(), [1e5, 1e5])],
  ['oneHot: the shape [1,1000000000000] has more than 2147483647 elements.', () => tf.oneHot([0], 1e12)],
  ['zeros: a shape must be a list of whole numbers, none negative, but got [-1].', () => tf.zeros([-1])],
];

describeBackends('bad input', () => {
  it.each(REFUSALS)('%s', (message, call) => {
    const witness = tf.tensor1d([4, 5, 6]);
    const {numDataBuffers} = tf.memory();
    expect(() => tf.tidy(call as () => undefined)).toThrow(message);
    expect(tf.memory().numDataBuffers).toBe(numDataBuffers);
    expect(tf.gather(witness, [2, 0]).arraySync()).toEqual([6, 4]);
  });
});
