// The conformance cases are small. These cross the sizes at which wasm kernels cut their work or change method.
import * as tf from 'tenonjs';
import {it} from 'vitest';
import {Draw} from '../conformance/draw.js';
import {expectClose} from '../support/closeness.js';

const SHAPES = [
  [3, 17000, 1],
  [2, 1100, 19],
  [1, 9, 1300],
  [70, 3, 67],
  [2100, 2, 3],
  [1, 260, 130],
  [2, 37, 512],
];

const picks = (length: number, count: number) =>
  Array.from({length: count}, (_, index) => (index * 7919) % length);

const OPS: Record<string, (x: tf.Tensor, axis: number) => tf.Tensor> = {
  sum: (x, axis) => tf.sum(x, axis),
  mean: (x, axis) => tf.mean(x, [axis, (axis + 1) % 3]),
  min: (x, axis) => tf.min(x, axis),
  argMax: (x, axis) => tf.argMax(x, axis),
  cumsum: (x, axis) => tf.cumsum(x, axis, axis === 1, axis > 0),
  logSoftmax: (x, axis) => tf.logSoftmax(x, axis),
  topk: (x, axis) => tf.topk(x.reshape([x.shape[0], -1]), 1 + 2 * axis).indices,
  transpose: (x, axis) =>
    tf.transpose(
      x,
      [
        [0, 2, 1],
        [2, 1, 0],
        [1, 2, 0],
      ][axis],
    ),
  reverse: (x, axis) => tf.reverse(x, axis),
  tile: (x, axis) =>
    tf.tile(
      x,
      x.shape.map((_, each) => (each === axis ? 2 : 1)),
    ),
  concat: (x, axis) => tf.concat([x, x.neg()], axis),
  pad: (x, axis) =>
    tf.pad(
      x,
      x.shape.map((_, each) => (each === axis ? [0, 0] : [1, 2])),
      7,
    ),
  mirrorPad: (x, axis) =>
    tf.mirrorPad(
      x,
      x.shape.map((_, each) => [Number(each === axis), 1]),
      'symmetric',
    ),
  gather: (x, axis) => tf.gather(x, picks(x.shape[axis], x.shape[axis] + 1), axis),
  unsortedSegmentSum: (x, axis) => {
    const shape = x.shape.slice(0, axis + 1);
    return tf.unsortedSegmentSum(x, tf.tensor(picks(5, tf.util.sizeFromShape(shape)), shape, 'int32'), 5);
  },
};

// Whole numbers sum exactly in any order, and have ties.
const inputs = SHAPES.map((shape) =>
  new Draw(`${shape}`).tensor(shape, 'int32', {low: -200, high: 200, awkward: false}),
);

it.each(Object.keys(OPS))('%s gives on wasm what it gives on cpu, along long axes', async (name) => {
  for (const {shape, values} of inputs) {
    const results: Float32Array[][] = [];
    for (const backend of ['wasm', 'cpu']) {
      await tf.setBackend(backend);
      results.push(
        [0, 1, 2].map((axis) =>
          tf.tidy(() =>
            OPS[name](tf.tensor(Float32Array.from(values as number[]), shape), axis).dataSync<'float32'>(),
          ),
        ),
      );
    }
    results[0].forEach((actual, axis) => expectClose(actual, results[1][axis]));
  }
});
